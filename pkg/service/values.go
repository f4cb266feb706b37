package service

import (
	"errors"
	"net"
	"net/url"
	"strings"
)

// The types of setting that check themselves as they are read.

// BaseURL is an http or https URL, kept without a final slash.
type BaseURL string

// UnmarshalText checks the URL.
func (b *BaseURL) UnmarshalText(text []byte) error {
	u, err := url.Parse(string(text))
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("not an http:// or https:// URL")
	}
	*b = BaseURL(strings.TrimSuffix(string(text), "/"))
	return nil
}

// Address is a host and port to listen on.
type Address string

// UnmarshalText checks the address.
func (a *Address) UnmarshalText(text []byte) error {
	*a = Address(text)
	_, _, err := net.SplitHostPort(string(text))
	return err
}

// Token is a secret that is long enough not to be guessed.
type Token string

// UnmarshalText checks the length.
func (t *Token) UnmarshalText(text []byte) error {
	*t = Token(text)
	if len(text) < 16 {
		return errors.New("must be 16 characters or more")
	}
	return nil
}
