package web

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/millrace/millrace/pkg/api"
)

const noticeCookie = "notice"

// visit is one request for a page.
type visit struct {
	*http.Request
	w        http.ResponseWriter
	session  session
	operator string
	// api calls the gateway as the operator.
	api    api.Client
	notice notice
	// unsure is set when a form got no clear answer.
	unsure bool
}

type (
	page  func(*visit) (view, error)
	forms map[string]func(*visit) (result, error)
)

// result is what follows a form that worked.
type result struct {
	notice
	// next is where to go. It defaults to the form's own page.
	next string
	// show is shown in place of going anywhere.
	show *view
}

// notice is a line at the top of the next page.
type notice struct {
	Text string
	// Secret is shown for copying.
	Secret string
	Failed bool
}

func done(text string) result { return result{notice: notice{Text: text}} }

// field is a value from the form or the query, without the spaces that pasting brings.
func (v *visit) field(name string) string { return strings.TrimSpace(v.FormValue(name)) }

func (v *visit) page() api.Page { return api.Page{Limit: pageSize, Cursor: v.FormValue("cursor")} }

// once makes a form safe to send twice, by a key that was made when it was shown.
func (v *visit) once() api.Idempotent { return api.Idempotent{IdempotencyKey: v.field("once")} }

// signedIn serves a page and its forms. A form that fails gets its page again,
// with the reason and with what was typed.
func (s *site) signedIn(show page, forms forms) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v, status := &visit{Request: r, w: w}, http.StatusOK
		if err := s.resume(v); errors.Is(err, errSignedOut) {
			toSignIn(w, r)
			return
		} else if err != nil {
			s.fail(v, err)
			return
		}

		if r.Method == http.MethodPost {
			outcome, err := submit(v, forms)
			if err == nil {
				s.follow(v, outcome)
				return
			}
			status = s.complain(v, err)
			v.unsure = api.OutcomeOf(status) == api.OutcomeUnknown
		} else if r.Header.Get("X-Requested-With") == "" { // another tab's refresh must not take it
			s.takeNotice(v)
		}
		switch shown, err := show(v); {
		case err == nil:
			s.render(v, status, shown)
		case status != http.StatusOK: // what became of the form matters more
			s.render(v, status, problemView(status))
		default:
			s.fail(v, err)
		}
	}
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

func (s *site) takeNotice(v *visit) {
	var found bool
	if v.notice, found = readCookie[notice](s.cookies, v.Request, noticeCookie); found {
		s.cookies.clear(v.w, noticeCookie)
	}
}

// complain puts an error in the page's notice, and returns the status to answer with.
func (s *site) complain(v *visit, err error) int {
	problem, ok := errors.AsType[*api.Problem](err)
	if !ok {
		if v.Context().Err() == nil {
			s.rt.Log.Warn("a page failed", "path", v.URL.Path, "error", err)
		}
		problem = api.Refuse(http.StatusServiceUnavailable, "the console got no answer; its log has the cause")
	}
	v.notice = notice{Text: sentence(problem.Detail), Failed: true}
	return problem.Status
}

func (s *site) fail(v *visit, err error) {
	status := s.complain(v, err)
	s.render(v, status, problemView(status))
}

func problemView(status int) view { return view{template: "problem", Title: http.StatusText(status)} }

func notFound(*visit) (view, error) {
	return view{}, api.Refuse(http.StatusNotFound, "the console has no such page")
}
