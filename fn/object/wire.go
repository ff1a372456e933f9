package object

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// Fields iterates over the length-delimited fields of an encoded protobuf message, giving each one's number and payload. Where
// the bytes stop making sense it gives the number 0 and ends.
func Fields(message []byte) iter.Seq2[protowire.Number, []byte] {
	return func(yield func(protowire.Number, []byte) bool) {
		for len(message) > 0 {
			var number protowire.Number
			var payload []byte
			// The generated code takes a known number with another wire type for an unknown field, and skips it.
			delimited := protowire.Type(message[0]&7) == protowire.BytesType
			number, payload, message = next(message)
			if (delimited || number == 0) && !yield(number, payload) {
				return
			}
		}
	}
}

// Entry splits an encoded entry of a protobuf map.
func Entry(entry []byte) (key, val []byte) {
	for number, payload := range Fields(entry) {
		switch number {
		case 1:
			key = payload
		case 2:
			val = payload
		}
	}
	return key, val
}

// value views an encoded google.protobuf.Value.
func value(b []byte) Object {
	number, payload, _ := next(b)
	if number > typeList {
		return Object{}
	}
	return Object{typ: number, wire: payload}
}

func next(b []byte) (number protowire.Number, payload, rest []byte) {
	number, typ, n := protowire.ConsumeTag(b)
	if n < 0 {
		return 0, nil, nil
	}
	b = b[n:]
	if typ == protowire.BytesType {
		payload, n = protowire.ConsumeBytes(b)
	} else if n = protowire.ConsumeFieldValue(number, typ, b); n >= 0 {
		payload = b[:n]
	}
	if n < 0 {
		return 0, nil, nil
	}
	return number, payload, b[n:]
}
