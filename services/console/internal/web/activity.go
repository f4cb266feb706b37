package web

import "github.com/millrace/millrace/pkg/api"

func listActivity(v *visit) (view, error) {
	list, err := api.ListOperatorActions.Call(v.Context(), v.api, api.ListOperatorActionsRequest{
		Operator: v.field("operator"), Subject: v.field("subject"), Page: v.page(),
	})
	return view{template: "activity", Title: "Activity", Section: "activity", Data: list}, err
}
