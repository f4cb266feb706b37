package notification

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/wneessen/go-mail"

	"github.com/millrace/millrace/pkg/api"
)

func TestPausesGrowToAnHourAndStayThere(t *testing.T) {
	for failures, longest := range map[int]time.Duration{
		0: time.Second, 3: 8 * time.Second, 12: time.Hour, 500: time.Hour,
	} {
		state, pause := delivery{Failures: failures}.after(errors.New("down"))
		assert.Equal(t, api.DeliveryPending, state)
		assert.LessOrEqual(t, pause, longest)
		assert.Greater(t, pause, longest/2)
	}
}

func TestOnlyARefusalOfTheMailItselfEndsItsRetries(t *testing.T) {
	for _, c := range []struct {
		why      string
		step     mail.SendErrReason
		code     int
		enhanced string
		want     api.DeliveryState
	}{
		{"no such mailbox", mail.ErrSMTPRcptTo, 550, "5.1.1", api.DeliveryFailed},
		{"too large", mail.ErrSMTPDataClose, 552, "", api.DeliveryFailed},
		{"relaying denied", mail.ErrSMTPRcptTo, 550, "5.7.1", api.DeliveryPending},
		{"not signed in", mail.ErrSMTPRcptTo, 530, "", api.DeliveryPending},
		{"sender refused", mail.ErrSMTPMailFrom, 550, "", api.DeliveryPending},
		{"greylisted", mail.ErrSMTPRcptTo, 450, "", api.DeliveryPending},
		{"cut off", mail.ErrSMTPDataClose, 0, "", api.DeliveryPending},
	} {
		state, _ := delivery{}.after(judgeRefusal(c.step, c.code, c.enhanced))
		assert.Equal(t, c.want, state, c.why)
	}
}
