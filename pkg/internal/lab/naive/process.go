package naive

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Command is the hidden subcommand of `millrace drill` that calls [Serve].
const Command = "naive-shop"

// Config says where the shop's servers are.
type Config struct {
	Postgres, Broker, Provider string
	// SMTP is a host:port.
	SMTP string
	// ProviderTimeout defaults to none.
	ProviderTimeout time.Duration
}

// Process is a running shop.
type Process struct {
	URL string
	cmd *exec.Cmd
}

// Start runs the shop as a child of this executable.
func Start(ctx context.Context, cfg Config) (*Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find the millrace binary: %w", err)
	}
	p := &Process{cmd: exec.CommandContext(ctx, self, "drill", Command)}
	p.cmd.Stderr = os.Stderr
	in, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("start the naive shop: %w", err)
	}
	if err = json.NewEncoder(in).Encode(cfg); err == nil {
		_, err = fmt.Fscanln(out, &p.URL)
	}
	if err != nil {
		p.Kill()
		return nil, fmt.Errorf("start the naive shop: %w", err)
	}
	return p, nil
}

// Kill is kill -9.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // fails only if it has gone already
	_ = p.cmd.Wait()
}

// Serve is the child's side of [Start]. It reads its Config from in and writes its
// URL to out. It ends with in, and so never outlives its parent.
func Serve(ctx context.Context, in io.Reader, out io.Writer) (err error) {
	var s shop
	if err := json.NewDecoder(in).Decode(&s.Config); err != nil {
		return fmt.Errorf("read the naive shop's settings: %w", err)
	}
	if s.db, err = pgxpool.New(ctx, s.Postgres); err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	_, err = s.db.Exec(ctx, `CREATE TABLE IF NOT EXISTS orders (id text PRIMARY KEY, state text NOT NULL)`)
	if err != nil {
		return fmt.Errorf("create the table of orders: %w", err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	go keepTrying(func() error { return s.ship(ctx) })
	go func() { _ = http.Serve(listener, http.HandlerFunc(s.checkout)) }()
	fmt.Fprintf(out, "http://%s\n", listener.Addr())
	_, err = io.Copy(io.Discard, in)
	return err
}
