package devstack

import (
	"fmt"
	"net/url"
	"os/exec"
	"strings"
)

const brokerUser = "millrace"

// A node's AMQP port has the node's name. Its other ports add one of these.
const (
	uiPort           = "-ui"
	distributionPort = "-distribution"
)

// brokerNodes names the broker's children. Each one's Erlang node is NAME@localhost.
func (s *Stack) brokerNodes() []string {
	if s.options.BrokerCluster {
		return replicaNames(RabbitMQ, 3)
	}
	return []string{RabbitMQ}
}

// replicaNames returns name, name-2, name-3 and so on.
func replicaNames(name string, count int) []string {
	names := []string{name}
	for n := 2; n <= count; n++ {
		names = append(names, fmt.Sprintf("%s-%d", name, n))
	}
	return names
}

func (s *Stack) brokerURL(scheme, address string) string {
	return (&url.URL{Scheme: scheme, User: url.UserPassword(brokerUser, s.state.Secret), Host: address}).String()
}

// addBroker adds RabbitMQ with a name server of its own. The machine's epmd
// would listen on every interface and outlive the stack.
func (s *Stack) addBroker() error {
	// Its disk monitor passes the path to a shell unescaped, and then waits for ever.
	if strings.Contains(s.options.Dir, "'") {
		return fmt.Errorf("RabbitMQ cannot start in %s, as the path has an apostrophe; choose another folder",
			s.options.Dir)
	}
	if err := s.useFreePorts(epmd); err != nil {
		return err
	}
	s.add(&s.nameServers, &child{
		name: epmd,
		command: func() *exec.Cmd {
			return exec.Command(s.state.Programs.Epmd, "-address", "127.0.0.1", "-port", s.port(epmd))
		},
		probe: epmdProbe(s.address(epmd)),
	})
	for _, node := range s.brokerNodes() {
		if err := s.addBrokerNode(node); err != nil {
			return fmt.Errorf("setting up %s: %w", node, err)
		}
	}
	return nil
}

func (s *Stack) addBrokerNode(node string) error {
	if err := s.useFreePorts(node, node+distributionPort); err != nil {
		return err
	}
	if err := s.useUsualPort(node+uiPort, 15672); err != nil {
		return err
	}

	if err := s.writeBrokerFiles(node); err != nil {
		return err
	}
	env := s.brokerEnv(node)
	s.add(&s.servers, &child{
		name: node,
		command: func() *exec.Cmd {
			cmd := exec.Command(s.state.Programs.RabbitMQ, "-noinput")
			cmd.Dir, cmd.Env = s.path(node), env
			return cmd
		},
		probe: allProbes(
			httpProbe(s.managementURL(node)+"/api/whoami"),
			amqpProbe(s.brokerURL("amqp", s.address(node))),
		),
	})
	return nil
}
