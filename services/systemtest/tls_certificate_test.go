//go:build full

package systemtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// certificate is for 127.0.0.1, as a server or a client, from a CA of its own.
type certificate struct {
	pem, keyPEM           []byte
	file, keyFile, caFile string
}

func newCertificate(t *testing.T) (c certificate) {
	t.Helper()
	dir := t.TempDir()
	save := func(name, kind string, der []byte, err error) (string, []byte) {
		require.NoError(t, err)
		file, text := filepath.Join(dir, name), pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
		require.NoError(t, os.WriteFile(file, text, 0o600))
		return file, text
	}
	draft := func(name string) (*x509.Certificate, *ecdsa.PrivateKey) {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		require.NoError(t, err)
		return &x509.Certificate{
			Subject:   pkix.Name{CommonName: name},
			NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		}, key
	}

	ca, caKey := draft("CA " + rand.Text())
	ca.IsCA, ca.BasicConstraintsValid, ca.KeyUsage = true, true, x509.KeyUsageCertSign
	der, err := x509.CreateCertificate(rand.Reader, ca, ca, caKey.Public(), caKey)
	c.caFile, _ = save("ca.pem", "CERTIFICATE", der, err)

	leaf, key := draft("loopback")
	leaf.IPAddresses = []net.IP{net.IPv4(127, 0, 0, 1)}
	der, err = x509.CreateCertificate(rand.Reader, leaf, ca, key.Public(), caKey)
	c.file, c.pem = save("cert.pem", "CERTIFICATE", der, err)
	der, err = x509.MarshalPKCS8PrivateKey(key)
	c.keyFile, c.keyPEM = save("key.pem", "PRIVATE KEY", der, err)
	return c
}
