package lab

import "fmt"

// Harm is a kind of broken promise.
type Harm string

// The harms.
const (
	Lost         Harm = "lost"
	Invented     Harm = "invented"
	WrongOutcome Harm = "wrong outcome"
	Oversold     Harm = "oversold"
	WrongStock   Harm = "wrong stock"
	ChargedTwice Harm = "charged twice"
	WrongMoney   Harm = "wrong money"
	Unfinished   Harm = "unfinished"
	DeadLettered Harm = "dead-lettered"
	FailedAudit  Harm = "failed audit"
)

// Breach is one broken promise.
type Breach struct {
	Harm Harm `json:"harm"`
	// Subject is the order, SKU or queue that suffered.
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
}

func (b Breach) String() string { return fmt.Sprintf("%s: %s: %s", b.Harm, b.Subject, b.Detail) }
