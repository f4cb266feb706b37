package web

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"net/http"
	"time"

	"github.com/millrace/millrace/pkg/api"
)

// result is what follows a form that worked.
type result struct {
	notice
	// next is where to go. It defaults to the form's own page.
	next string
	// show is shown in place of going anywhere.
	show *view
}

func done(text string) result { return result{notice: notice{Text: text}} }

// thenGo leads to another page of the console.
func (r result) thenGo(path string) result {
	r.next = root + path
	return r
}

func submit(v *visit, forms forms) (result, error) {
	// The gateway has capped the body at this, so nothing spills to a disk that may be read-only.
	err := v.ParseMultipartForm(api.MaxStockFileBytes + api.DefaultMaxBody)
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return result{}, api.Refuse(http.StatusBadRequest, "the form could not be read")
	}
	if subtle.ConstantTimeCompare([]byte(v.PostFormValue("token")), []byte(v.session.ID)) != 1 {
		v.Form, v.PostForm = v.URL.Query(), nil // another site's words must not come back in a form that works
		return result{}, api.Refuse(http.StatusForbidden, "that form is not from this sign-in, so nothing was done")
	}
	act, known := forms[v.PostFormValue("do")]
	if !known {
		return result{}, api.Refuse(http.StatusBadRequest, "this page has no such form")
	}
	return act(v)
}

func (s *site) follow(v *visit, outcome result) {
	if outcome.show != nil {
		s.render(v, http.StatusOK, *outcome.show)
		return
	}
	if outcome.Text != "" {
		setCookie(s.cookies, v.w, noticeCookie, outcome.notice, time.Minute)
	}
	http.Redirect(v.w, v.Request, cmp.Or(outcome.next, v.URL.RequestURI()), http.StatusSeeOther)
}
