package web

import (
	"cmp"

	"github.com/millrace/millrace/pkg/api"
)

func listLetters(v *visit) (view, error) {
	list, err := api.ListDeadLetters.Call(v.Context(), v.api, api.ListDeadLettersRequest{
		Queue: v.field("queue"), Page: v.page(),
	})
	return view{template: "letters", Title: "Dead letters", Section: "letters", Data: list}, err
}

func showLetter(v *visit) (view, error) {
	letter, err := api.GetDeadLetter.Call(v.Context(), v.api, api.DeadLetterRequest{LetterID: v.PathValue("id")})
	return view{template: "letter", Title: "Dead letter", Section: "letters", Data: letter}, err
}

var letterForms = forms{
	"replay":  removeLetter(api.ReplayDeadLetter, "Replayed. If it fails again, it will return to this list."),
	"discard": removeLetter(api.DiscardDeadLetter, "Discarded."),
}

func removeLetter(route api.Endpoint[api.DeadLetterRequest, api.DeadLetter], said string) form {
	return func(v *visit) (result, error) {
		id := cmp.Or(v.PathValue("id"), v.field("letter"))
		_, err := route.Call(v.Context(), v.api, api.DeadLetterRequest{LetterID: id})
		return done(said).thenGo("/dead-letters"), err
	}
}
