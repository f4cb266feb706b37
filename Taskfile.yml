# Thin wrappers. With only Go, `go run . dev` and `go test ./...` do the same.
version: "3"

silent: true

vars:
  DIR: '{{.DIR | default ".millrace"}}'
  # Exists while the stack runs in Docker.
  IN_DOCKER: '{{.DIR}}/in-docker'
  # Runs a command beside one throw-away PostgreSQL and RabbitMQ.
  WITH_SERVERS: go run ./pkg/testbed/withservers
  # The packages that hold most of the concurrent code. `task test` runs them with the race detector.
  CONCURRENT: /pkg/(bus|catchup|devstack|downstream|pg|service)$

tasks:
  default:
    cmd: task --list --sort none

  up:
    desc: Start the whole stack and return once it is ready (PORT=N for another port; flags go after --)
    deps: [build, fetch]
    cmd: |
      if ! bin/millrace dev servers >/dev/null; then
        if docker info >/dev/null 2>&1; then
          echo "Using Docker instead."
          task up:docker {{with .PORT}}PORT={{q .}}{{end}}
          exit
        fi
        .ci/apt-install postgresql rabbitmq-server
      fi
      bin/millrace dev --detach --dir {{q .DIR}} {{with .PORT}}--port {{q .}}{{end}} {{.CLI_ARGS}}

  down:
    desc: Stop the stack, keeping its data
    cmds:
      - if test -e {{q .IN_DOCKER}}; then docker compose down && rm {{q .IN_DOCKER}}; fi
      # No build unless there is no binary, so that code which does not compile can be stopped.
      - |
        if test -e {{q .DIR}}/lock; then
          test -x bin/millrace || task build
          bin/millrace dev stop --dir {{q .DIR}}
        fi

  logs:
    desc: Follow the stack's logs
    cmd: |
      if test -e {{q .IN_DOCKER}}; then
        docker compose logs --follow --tail 10
      elif test -d {{q .DIR}}/logs; then
        cd {{q .DIR}}/logs && tail -F *.log
      else
        echo 'There are no logs yet: run `task up`.' >&2
        exit 1
      fi

  up:docker:
    desc: Start the stack from docker-compose.yml
    preconditions:
      - sh: docker info
        msg: No Docker engine answers. Start one, or use `task up`, which needs none.
    env:
      PORT: '{{.PORT | default "8080"}}'
    cmds:
      - mkdir -p {{q .DIR}} && touch {{q .IN_DOCKER}}
      - docker compose build
      - docker compose up --detach --wait
      - echo "Millrace is ready. API http://127.0.0.1:$PORT (key dev), console /console, docs /docs."

  test:
    desc: Run the quick tests on real servers (flags go after --)
    deps: [servers]
    cmd: "{{.WITH_SERVERS}} task test:quick -- {{.CLI_ARGS}}"

  # Tests mostly wait, so the three run side by side. Vetting is left to `task lint`.
  # Go does not cache test binaries, but with -o it links only those that have changed.
  test:quick:
    deps: [test:plain, test:race, test:outage]

  test:plain:
    env:
      MILLRACE_TEST_BINARY: "{{.ROOT_DIR}}/bin/millrace"
    deps: [build]
    # The system tests take longest, so they start first.
    cmd: go test -vet=off -o bin/tests/ ./services/systemtest $(go list ./... | grep -Ev {{q .CONCURRENT}}) {{.CLI_ARGS}}

  test:race:
    env:
      GORACE: atexit_sleep_ms=0
    cmd: go test -vet=off -o bin/tests/race/ -race $(go list ./... | grep -E {{q .CONCURRENT}}) {{.CLI_ARGS}}

  # watermill-amqp has data races of its own when a connection drops.
  test:outage:
    cmd: go test -vet=off -run '^TestOutage' ./pkg/bus {{.CLI_ARGS}}

  test:full:
    desc: "Run the slow suites too: the services with the race detector, all drills, the browser, the broker cluster, older servers"
    cmds:
      - task: test
      - task: test:race:services
      - task: test:slow
      - task: test:older
      - task: test:release

  # The system tests are left out: the detector cannot see into the binary that they drive.
  test:race:services:
    desc: Run each service's own tests with the race detector
    deps: [servers]
    env:
      GORACE: atexit_sleep_ms=0
    cmd: |
      packages=$(go list ./services/... | grep -E '/services/(internal/records|[a-z]+)$' | grep -v /systemtest)
      {{.WITH_SERVERS}} go test -vet=off -race $packages {{.CLI_ARGS}}

  test:slow:
    desc: Run only the tests behind the build tag `full`
    deps: [servers]
    env:
      MILLRACE_TEST_BINARY: "{{.ROOT_DIR}}/bin/millrace"
    cmd: "{{.WITH_SERVERS}} .ci/slow-tests"

  test:properties:
    desc: Run the property tests for longer, on a new seed (SEED=N repeats one; PACKAGE=pkg/codec takes one)
    vars:
      RANDOM_SEED:
        sh: date +%s
    cmd: |
      seed={{.SEED | default .RANDOM_SEED}}
      echo "Seed $seed"
      packages=$(git grep -l 'rapid\.Check' -- {{.PACKAGE | default "" | printf "%s*_test.go" | q}} | sed -E 's|(.*)/.*|./\1|' | sort -u)
      {{.WITH_SERVERS}} go test -vet=off $packages -rapid.seed "$seed" -rapid.checks 5000

  test:older:
    desc: Run the bus, database and end-to-end tests on Debian's PostgreSQL and RabbitMQ
    preconditions:
      - sh: test -x /usr/lib/rabbitmq/bin/rabbitmq-server && test -d /usr/lib/postgresql
        msg: "This suite needs Debian's servers: .ci/apt-install postgresql rabbitmq-server"
    cmd: |
      export MILLRACE_SERVERS=/usr MILLRACE_TEST_POSTGRES=
      {{.WITH_SERVERS}} go test -vet=off ./pkg/bus/... ./pkg/pg/... &&
        go test -vet=off -tags full -run '^TestAnOrderIsShippedAndPaid' ./pkg/devstack &&
        go test -vet=off -tags full -run '^TestEveryReleasesData' ./services/systemtest

  test:release:
    desc: Build the archive, and run a checkout on the binary in it
    cmd: |
      archive=$(task release)
      go test -tags full -count 1 -run '^TestAnInstalledBinary' ./services/systemtest -archive "$PWD/$archive"

  lint:
    desc: Run golangci-lint, which includes go vet
    preconditions:
      - sh: command -v golangci-lint
        msg: golangci-lint (version 2) is not on PATH. Install it from conda-forge or Homebrew.
    cmd: golangci-lint run

  bench:
    desc: Measure a stack of its own (flags go after --)
    deps: [build, servers]
    cmd: bin/millrace bench {{.CLI_ARGS}}

  chaos:
    desc: Break a stack of its own at random under load, then check the promises (flags go after --)
    deps: [build, servers]
    cmd: bin/millrace chaos {{.CLI_ARGS}}

  simulate:
    desc: "Run a whole shop for weeks of simulated time, and check the promises (after --: --seed N --orders N --seeds N)"
    cmds:
      - go build -o bin/simulate ./services/systemtest/simulate
      - bin/simulate {{.CLI_ARGS}}

  build:
    desc: Build bin/millrace
    run: once
    preconditions:
      - sh: command -v go
        msg: Go is not on PATH. Install it, or use `task up:docker`.
    cmds:
      - test -x bin/millrace || echo "Building Millrace. The first build takes a few minutes." >&2
      - go build -ldflags='-s -w' -o bin/millrace .

  release:
    desc: Build an archive and its checksum in dist/ (GOOS and GOARCH choose the platform)
    vars:
      NAME:
        sh: echo "millrace-$(GOOS= GOARCH= go run . --version | cut -d ' ' -f 3)-{{.GOOS | default OS}}-{{.GOARCH | default ARCH}}"
    cmds:
      - mkdir -p dist/{{.NAME}}
      - defer: rm -rf dist/{{.NAME}}
      - GOOS={{.GOOS}} GOARCH={{.GOARCH}} CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o dist/{{.NAME}}/millrace .
      - git ls-files -z 'README*' 'LICENSE*' docs deploy ':!*.go' | tar -cf - --null -T - | tar -xf - -C dist/{{.NAME}}
      - cd dist && tar -czf {{.NAME}}.tar.gz {{.NAME}} && shasum -a 256 {{.NAME}}.tar.gz >{{.NAME}}.tar.gz.sha256
      - echo dist/{{.NAME}}.tar.gz

  release:fixtures:
    desc: Keep today's databases, migrations, OpenAPI document and names as this version's, for later ones to honour
    vars:
      VERSION:
        sh: go run . --version | cut -d ' ' -f 3
    cmds:
      - go test -tags full -count 1 -run '^TestEveryReleasesData' ./services/systemtest -release {{.VERSION}}
      - go test -count 1 -run '^TestNoReleasedDocument' ./services/gateway -release {{.VERSION}}
      - go test -count 1 -run '^TestNoReleased(Command|Setting|Metric|GoName)' ./pkg/cli ./pkg/testbed/released ./services/systemtest -keep

  servers:
    internal: true
    run: once
    deps: [build, fetch]
    status:
      - test -n "$MILLRACE_TEST_POSTGRES"
    cmd: bin/millrace dev servers >/dev/null || .ci/apt-install postgresql rabbitmq-server

  # Downloads the servers during the first build. If it fails, `millrace dev servers` says why.
  fetch:
    internal: true
    run: once
    status:
      - test -x bin/millrace
    cmd: go run ./pkg/devstack/internal/fetch 2>/dev/null || true
