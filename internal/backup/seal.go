package backup

import (
	"bytes"
	"compress/flate"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"allotment.dev/allotment/fn/api/v1alpha1"
	"allotment.dev/allotment/fn/kind"
)

// A pod has no right to write a Secret, so generated values come back in its termination message, which is not secret. Each backup
// therefore also has them sealed: as JSON, deflated, under AES-256-GCM with a key that HKDF derives from the tenant's, in base64
// after sealPrefix. This is a stored format.
const sealPrefix = "1:"

const (
	// maxSealed leaves room for the rest of an answer in the 4096 bytes of a termination message.
	maxSealed = 3600
	// maxValues is more than maxSealed bytes could honestly unpack to.
	maxValues = 1 << 20

	// minKeyLength keeps the key from being guessed against sealed values.
	minKeyLength = 32
)

// readKey returns the tenant's key as restic reads it from a file: without a byte order mark, or the newline that an editor adds.
func readKey(req *kind.Request, field, secret string) (string, *kind.Problem) {
	o := req.Get(kind.Secret(secret))
	value, _ := o.SecretValue(dataKey)
	switch key := strings.TrimSpace(strings.TrimPrefix(value, "\ufeff")); {
	case !o.Exists():
		return "", kind.FieldProblemf(v1alpha1.ReasonWaitingForBinding, field,
			"waiting for the Secret %s. Create it with the key that you keep for these backups, under the name %s.", secret, dataKey)
	case len(key) < minKeyLength || strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }):
		return "", kind.FieldProblemf(v1alpha1.ReasonWaitingForBinding, field,
			"the Secret %s needs the key %s, with one line of %d or more ASCII characters. To make a new one, run: openssl rand -hex 32",
			secret, dataKey, minKeyLength)
	default:
		return key, nil
	}
}

func cipherOf(key string) (cipher.AEAD, error) {
	derived, err := hkdf.Key(sha256.New, []byte(key), nil, "allotment.dev/values", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCM(block)
}

// seal gives the same text for the same values, so that two reconciles agree. The nonce is derived from the key and what it encrypts.
func seal(key string, values []byte) (string, error) {
	var packed bytes.Buffer
	deflate, err := flate.NewWriter(&packed, flate.DefaultCompression)
	if err != nil {
		return "", err
	}
	_, err = deflate.Write(values)
	if err = errors.Join(err, deflate.Close()); err != nil {
		return "", err
	}
	aead, err := cipherOf(key)
	if err != nil {
		return "", err
	}
	nonce, err := hkdf.Key(sha256.New, []byte(key), packed.Bytes(), "allotment.dev/nonce", aead.NonceSize())
	if err != nil {
		return "", err
	}
	return sealPrefix + base64.StdEncoding.EncodeToString(append(nonce, aead.Seal(nil, nonce, packed.Bytes(), nil)...)), nil
}

func unseal(key, sealed string) (values map[string]string, err error) {
	if sealed == "" {
		return nil, nil
	}
	aead, err := cipherOf(key)
	if err != nil {
		return nil, err
	}
	encoded, known := strings.CutPrefix(sealed, sealPrefix)
	data, err := base64.StdEncoding.DecodeString(encoded)
	if !known || err != nil || len(data) < aead.NonceSize() {
		return nil, errors.New("they are in no format that this version knows")
	}
	packed, err := aead.Open(nil, data[:aead.NonceSize()], data[aead.NonceSize():], nil)
	if err != nil {
		return nil, errors.New("they were sealed with another key")
	}
	if err := json.NewDecoder(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), maxValues)).Decode(&values); err != nil {
		return nil, fmt.Errorf("they are damaged: %w", err)
	}
	return values, nil
}
