// Package tools is the framework that serves Filewright's tools. The MCP server, the shell commands and
// the reference all go through it. It defines no tool itself:
//
//	params    reads a call's JSON into a struct, and writes the schema
//	full      Filewright's own tools, one to a file, and the default profile
//	agent     the same tools with short replies
//	official  the tools of the official filesystem server
//	profiles  finds a profile by its name
//
// A [Profile] is a value: its tools, the limit on a reply, and its defaults. [Choose] applies the user's flags
// to one and gives a [Set]. [Tool.Call] then reads the arguments, runs the tool, words its error or notes for
// the tools and arguments that this caller has, and bounds the reply.
//
// To add an argument, add a param to the tool's list and a field with the same `arg` tag to its struct; a
// test fails if the two disagree. To add a tool, write its file in package full and name it in full.Tools.
package tools
