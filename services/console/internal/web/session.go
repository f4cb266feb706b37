package web

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/millrace/millrace/pkg/api"
)

const (
	signInPath    = root + "/sign-in"
	sessionCookie = "session"
)

// session is a sign-in. Its ID is also the token that its forms must show.
type session struct {
	ID      string
	Key     string
	Expires time.Time
}

var errSignedOut = api.Refuse(http.StatusUnauthorized, "that is not an operator's key")

// operator asks the gateway whose a key is. Only the gateway knows the keys.
func (s *site) operator(ctx context.Context, key string) (string, error) {
	if strings.ContainsFunc(key, unicode.IsControl) { // no header could carry it
		return "", errSignedOut
	}
	who, err := api.WhoAmI.Call(ctx, s.client(key), api.None{})
	if api.StatusOf(err) == http.StatusUnauthorized || (err == nil && who.Role != api.Operator) {
		return "", errSignedOut
	}
	return who.Name, err
}

// resume checks the request's session afresh, so that it ends as soon as its key does.
func (s *site) resume(v *visit) error {
	var found bool
	v.session, found = readCookie[session](s.cookies, v.Request, sessionCookie)
	if !found || time.Now().After(v.session.Expires) {
		return errSignedOut
	}
	ended, err := hasSignedOut(v.Context(), s.rt.DB, v.session)
	if ended {
		return errSignedOut
	}
	if err != nil && v.Method == http.MethodPost { // without the database, pages are shown but no form is taken
		return api.Refuse(http.StatusServiceUnavailable, "the console's database is not answering, so nothing was done")
	}
	v.api = s.client(v.session.Key)
	v.operator, err = s.operator(v.Context(), v.session.Key)
	return err
}

func toSignIn(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, signInPath+"?"+url.Values{"next": {r.URL.RequestURI()}}.Encode(), http.StatusSeeOther)
}

func (s *site) signIn(w http.ResponseWriter, r *http.Request) {
	v, signInPage := &visit{Request: r, w: w}, view{template: "sign-in", Title: "Sign in"}
	if r.Method != http.MethodPost {
		s.render(v, http.StatusOK, signInPage)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, 2048) // the key must fit in a cookie
	key := strings.TrimSpace(r.PostFormValue("key"))
	var err error
	if v.operator, err = s.operator(r.Context(), key); err != nil {
		s.render(v, s.explain(v, err), signInPage)
		return
	}
	s.record(v, "signIn", "")
	begun := session{ID: rand.Text(), Key: key, Expires: time.Now().Add(s.SessionTTL)}
	setCookie(s.cookies, w, sessionCookie, begun, s.SessionTTL)
	http.Redirect(w, r, insideConsole(r.URL.Query().Get("next")), http.StatusSeeOther)
}

// insideConsole keeps a link to the sign-in from leading anywhere but the console.
func insideConsole(target string) string {
	path, _, _ := strings.Cut(target, "?")
	// Browsers read a backslash as a slash, so /console/../\host would leave.
	if strings.HasPrefix(path, root+"/") && !strings.Contains(path, "..") && path != root+"/sign-out" {
		return target
	}
	return root
}

func (s *site) signOut(v *visit) (result, error) {
	err := endSession(v.Context(), s.rt.DB, v.session)
	s.cookies.clear(v.w, sessionCookie)
	s.record(v, "signOut", "")
	return result{next: signInPath}, err
}

func (s *site) record(v *visit, action, subject string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(v.Context()), optionalTimeout)
	defer cancel()
	if err := s.Record(ctx, api.OperatorAction{Operator: v.operator, Action: action, Subject: subject}); err != nil {
		s.rt.Log.Warn("an operator acted, and it is only in the log",
			"operator", v.operator, "action", action, "error", err)
	}
}
