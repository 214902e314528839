package review

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fault"
	"github.com/filewright/filewright/internal/text"
)

// maxBodyBytes bounds a POST. The largest is a note in which every character is escaped.
const maxBodyBytes = 128 << 10

// query serves a function that changes nothing.
func query[Reply any](answer func(context.Context, url.Values) (Reply, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply, err := answer(r.Context(), r.URL.Query())
		if err != nil {
			sendFailure(w, err)
			return
		}
		sendJSON(w, http.StatusOK, reply)
	})
}

// command serves a function that takes a JSON body.
func command[Request, Reply any](do func(context.Context, Request) (Reply, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&request)
		if _, oversized := errors.AsType[*http.MaxBytesError](err); oversized {
			sendFailure(w, fault.New(fault.TooLarge, "the request is over the limit of %s.", text.Size(maxBodyBytes)))
			return
		} else if err != nil {
			sendFailure(w, fault.New(fault.InvalidArgument, "the request is not the JSON that this route takes: %v.", err))
			return
		}
		query(func(ctx context.Context, _ url.Values) (Reply, error) { return do(ctx, request) }).ServeHTTP(w, r)
	})
}

// failure is the body of every refusal of the API.
type failure struct {
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
	Clash   *clash     `json:"clash,omitempty"`
}

// clash is a [filewright.Clash], cut to size.
type clash struct {
	Name   string `json:"name"`
	Line   int    `json:"line"`
	Before string `json:"before"`
	After  string `json:"after"`
	Now    string `json:"now"`
}

const maxMessageBytes = 16 << 10

func sendFailure(w http.ResponseWriter, err error) {
	coded, ok := errors.AsType[*filewright.Error](err)
	if !ok {
		coded = fault.From(err).Worded(nil)
	}
	reply := failure{Code: coded.Code, Message: shortened(coded.Message, maxMessageBytes)}
	if c, ok := errors.AsType[*filewright.Clash](err); ok {
		reply.Clash = &clash{
			Name: c.Path, Line: c.Line,
			Before: shortened(c.Before, maxMessageBytes), After: shortened(c.After, maxMessageBytes), Now: shortened(c.Now, maxMessageBytes),
		}
	}
	sendJSON(w, statusFor(coded.Code), reply)
}

func statusFor(code fault.Code) int {
	switch code {
	case fault.InvalidArgument:
		return http.StatusBadRequest
	case fault.Denied, fault.Protected, fault.OutsideWorkspace:
		return http.StatusForbidden
	case fault.NotFound:
		return http.StatusNotFound
	case fault.TooLarge:
		return http.StatusRequestEntityTooLarge
	case fault.IO:
		return http.StatusInternalServerError
	}
	return http.StatusConflict
}

func sendJSON[Reply any](w http.ResponseWriter, status int, reply Reply) {
	body, err := json.Marshal(reply)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	send(w, status, "application/json", body)
}

func send(w http.ResponseWriter, status int, mediaType string, body []byte) {
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // a browser that has gone needs no answer
}

// shortened ends a text that is over a limit with an ellipsis.
func shortened(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.TrimSpace(text.Clip(s, limit)) + "…"
}

// boundedRemarks returns the first remarks, and then says how many more there are. It is never nil.
func boundedRemarks(remarks []string) []string {
	const most = 100
	shown := []string{}
	for _, remark := range remarks[:min(len(remarks), most)] {
		shown = append(shown, shortened(remark, maxMessageBytes))
	}
	if len(remarks) > most {
		shown = append(shown, "Left out: "+text.Count(len(remarks)-most, "more remark")+". 'filewright log' has them.")
	}
	return shown
}
