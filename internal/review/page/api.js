// @ts-check
// Requests to the server. This file's own address has the token in its path, so theirs have too.

/** @import { Commands, Failure, Queries } from "./types.js" */

/** The server's refusal, or with the code "gone" its silence. */
export class Refusal extends Error {
  /** @param {Failure} failure */
  constructor({ code, message, clash }) {
    super(message);
    this.code = code;
    this.clash = clash;
  }
}

/**
 * @param {string} route
 * @param {Record<string, string>} args
 */
export function addressOf(route, args = {}) {
  const address = new URL(`api/${route}`, import.meta.url);
  address.search = new URLSearchParams(args).toString();
  return address.href;
}

/**
 * @template {keyof Queries} Route
 * @param {Route} route
 * @param {Record<string, string>} [args]
 * @returns {Promise<Queries[Route]>}
 */
export function get(route, args) {
  return request(addressOf(route, args), {});
}

/**
 * @template {keyof Commands} Route
 * @param {Route} route
 * @param {Commands[Route][0]} body
 * @returns {Promise<Commands[Route][1]>}
 */
export function post(route, body) {
  // Under the page's policy of no referrer, some browsers would send the Origin "null". This one sends no path.
  const referrerPolicy = "strict-origin";
  return request(addressOf(route), { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), referrerPolicy });
}

/**
 * @template Reply
 * @param {string} address
 * @param {RequestInit} options
 * @returns {Promise<Reply>}
 */
async function request(address, options) {
  let response, body;
  try {
    response = await fetch(address, options);
    body = await response.json();
  } catch {
    // An answer that is not JSON comes from another program that has the port now, or from a later review.
    throw new Refusal({ code: "gone", message: "filewright review does not answer. Start it again, and open its new address." });
  }
  if (!response.ok) throw new Refusal(body);
  return body;
}

/**
 * Returns what went wrong, for a person.
 * @param {unknown} error
 */
export function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}
