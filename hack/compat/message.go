package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

// changed describes the difference between two values, if there is one.
func changed(what string, was, is any) []string {
	if show(was) == show(is) {
		return nil
	}
	return []string{fmt.Sprintf("%s changed from %s to %s", what, show(was), show(is))}
}

// show gives a value as JSON, on one line.
func show(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // Every value here was read from JSON.
	}
	return strings.TrimSpace(text.String())
}

// each makes one message for each item.
func each(format string, items []string) []string {
	var messages []string
	for _, item := range items {
		messages = append(messages, fmt.Sprintf(format, item))
	}
	return messages
}

// at puts a place before each message.
func at(place string, messages []string) []string {
	var placed []string
	for _, message := range messages {
		placed = append(placed, strings.TrimSpace(place)+": "+message)
	}
	return placed
}
