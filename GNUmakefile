# `make help` lists the targets.

CLI     ?= tofu
MODE    ?= cloudfront-alb
VERSION ?= 0.3.0
PKG     ?= ./...
CHECKS  ?= 12
SEED    ?= 1000000

BINARY   := terraform-provider-appexposure
PROGRAMS := $(CURDIR)/.tools/programs
PEERS    := $(CURDIR)/.tools/peers
BASE_DIR := $(CURDIR)/.tools/base
COMMANDS := .tools/bin
CONTROLLER := $(COMMANDS)/aws-load-balancer-controller
PEER_PINS := terraform-provider-aws=6.46.0 terraform-provider-kubernetes=3.1.0

export CLI
export CHECKPOINT_DISABLE := 1
# A shared cache replays findings under another checkout's paths, and loses their nolint comments once that is gone.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
IN_LAB := LAB_PROVIDER='$(CURDIR)/$(BINARY)'
# Many tests wait for servers and time-outs, so more of them run at once than there are cores. `make lint` does the vetting.
# The linker, the tests and their servers all inherit two settings that save CPU. GOGC trades memory for it. The timer
# slack lets Linux wake a thread up to 5 ms late, where each busy Go program would wake one every 20 microseconds.
GO_TEST := { echo 5000000 >/proc/self/timerslack_ns; } 2>/dev/null; $(IN_LAB) GOGC=400 go test -vet=off -count=1 -parallel=13 -timeout=40m
# Packages wait too, so two more run than there are cores. They take turns on servers that they would otherwise share.
GO_TEST += -p=$(if $(LAB_KUBECONFIG)$(LAB_AWS_ENDPOINT),1,$$(($$(getconf _NPROCESSORS_ONLN) + 2)))
# A test binary that is kept is linked again only when it changes. Their names have to differ, so packages with no tests are left out.
KEEP_BINARIES := -ldflags=-w -o .tools/tests/
LIST_TESTED := go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}'
PLANNER_TEST = -count=1 -timeout=0 ./internal/exposure/plan -v -rapid.checks=$(CHECKS) -rapid.seed=$(SEED) $(ARGS)
CONTROLLER_TESTS := ^Test(With(Real)?Controller|NLBMappingToAService|IngressClassImport)
BUILD_FLAGS := -buildvcs=false -ldflags='-s -w -X main.version=$(VERSION)'
GO_BUILD := go build $(BUILD_FLAGS)
TFPLUGINDOCS := PATH="$(PROGRAMS)/bin:$$PATH" go -C tools tool tfplugindocs generate --provider-dir .. --provider-name appexposure

# conda_install FOLDER,PINS does nothing when the folder already has those pins.
define conda_install
	@if [ "$$(cat '$(1)/.pins' 2>/dev/null)" != '$(2)' ]; then \
	  command -v micromamba >/dev/null || { \
	    echo 'The lab takes its programs from conda-forge with micromamba, which is not on PATH.'; \
	    echo 'Get it with `brew install micromamba`, or as one file from'; \
	    echo 'https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html'; \
	    exit 1; } >&2; \
	  echo 'Installing $(2)'; \
	  rm -rf '$(1)' && micromamba create --yes --quiet --prefix '$(1)' --override-channels --channel conda-forge $(2) && \
	  echo '$(2)' > '$(1)/.pins'; \
	fi
endef

.PHONY: help build install demo lab test test-pure test-race test-search test-controller test-contract test-aws test-aws-sweep contract-list test-peers test-release test-docker lint docs docs-check dist bench programs peers base always

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' GNUmakefile

build: ## Build the provider in this folder
	$(GO_BUILD) -o $(BINARY) .

install: build ## Put the provider where tofu and terraform find it, and the command where `go install` does; needs only Go
	@for registry in registry.opentofu.org registry.terraform.io; do \
	  dir="$$HOME/.terraform.d/plugins/$$registry/appexposure/appexposure/$(VERSION)/$$(go env GOOS)_$$(go env GOARCH)"; \
	  mkdir -p "$$dir" && install $(BINARY) "$$dir/$(BINARY)_v$(VERSION)" && echo "Installed in $$dir" || exit; \
	done
	go install $(BUILD_FLAGS) ./cmd/appexposure
	@echo "Installed $$(go list -f '{{.Target}}' ./cmd/appexposure)"

demo: programs build $(COMMANDS)/appexposure $(COMMANDS)/demo ## Apply examples/hub to local servers, and change routes under load; MODE=tls routes by host
	@$(IN_LAB) $(COMMANDS)/demo -mode '$(MODE)'

lab: programs build $(COMMANDS)/appexposure $(COMMANDS)/lab ## Keep local servers up for your own configuration, until Ctrl-C
	@$(IN_LAB) $(COMMANDS)/lab -mode '$(MODE)'

test: programs build ## Run the unit and acceptance tests; CLI=terraform, PKG=./internal/..., ARGS='-run Name'
	packages=$$($(LIST_TESTED) $(PKG)) || exit; $(GO_TEST) $(KEEP_BINARIES) $$packages $(ARGS)

test-pure: ## Run the tests that need only Go, and no lab
	packages=$$($(LIST_TESTED) ./...) || exit; $(GO_TEST) $(KEEP_BINARIES) $$(echo "$$packages" | grep -Ev '/internal/(acceptance|command|lab|provider)$$') $(ARGS)

test-race: ## Run the planner's tests on further random cases, under the race detector; needs a C compiler
	GOGC=200 go test -race $(PLANNER_TEST)

test-search: CHECKS = 2200
test-search: ## Run the planner's tests on some 200,000 random cases; CHECKS sets how many, and SEED=0 picks new ones
	GOGC=200 go test $(PLANNER_TEST)

test-controller: programs build $(CONTROLLER) ## Run the controller scenarios against the real AWS Load Balancer Controller; Linux only
	export LAB_CONTROLLER='$(CURDIR)/$(CONTROLLER)'; $(GO_TEST) -tags controller ./internal/acceptance -run '$(CONTROLLER_TESTS)' $(ARGS)

test-contract: programs build $(COMMANDS)/contract ## Run `make test-aws` against the lab
	$(GO_TEST) -tags contract ./internal/lab/contract $(ARGS)

# Without an account these build nothing, and stop at once.
test-aws: $(if $(ACCOUNT),build $(COMMANDS)/contract) ## Check what the provider assumes of AWS, in an account of yours: ACCOUNT=<id> VPC=<id>; costs a few cents
	$(if $(ACCOUNT),,$(error This makes a load balancer in a real AWS account. Name it: make test-aws ACCOUNT=<id> VPC=<id>))
	@$(IN_LAB) exec $(COMMANDS)/contract -account '$(ACCOUNT)' -vpc '$(VPC)' -version "$(VERSION) $$(git describe --always --dirty 2>/dev/null)" $(ARGS)

test-aws-sweep: $(if $(ACCOUNT),$(COMMANDS)/contract) ## Remove what a killed test-aws has left: ACCOUNT=<id>
	$(if $(ACCOUNT),,$(error Name the account: make test-aws-sweep ACCOUNT=<id>))
	@exec $(COMMANDS)/contract -account '$(ACCOUNT)' -sweep

contract-list: $(COMMANDS)/contract ## Say what each check of test-aws assumes, and which code depends on it
	@$(COMMANDS)/contract -list

test-peers: programs peers build ## Apply examples/teams with hashicorp/aws, and hold the command's diff against its applies; ARGS='-edits 20' tries more
	$(GO_TEST) -tags peers ./internal/acceptance -run '^TestWithPeers' $(ARGS)

test-release: programs build ## Expose an app from a built zip and from a fresh clone
	$(MAKE) dist TARGETS="$$(go env GOOS)_$$(go env GOARCH)"
	$(GO_TEST) -tags release ./internal/lab/release

test-docker: ## Run the tests against LocalStack and kind; needs Docker, kind, curl and LOCALSTACK_AUTH_TOKEN
	.ci/with-docker $(MAKE) test

lint: programs ## Check the Go code and the workflows
	go vet -tags release,controller,contract,peers $(PKG)
	'$(PROGRAMS)/bin/golangci-lint' run $(PKG)
	'$(PROGRAMS)/bin/actionlint' .github/workflows/*.yml examples/github-actions/*.yml

docs: programs ## Generate docs/ from the schema, templates/ and examples/
	$(TFPLUGINDOCS)

docs-check: programs ## Fail if docs/ is stale
	@rm -rf dist/docs && mkdir -p dist
	$(TFPLUGINDOCS) --rendered-website-dir dist/docs >/dev/null
	@diff -ru docs dist/docs || { echo 'docs/ is stale: run `make docs`.' >&2; exit 1; }

dist: programs ## Build the registry's files, unsigned, and the command's archives in dist/; TARGETS=linux_amd64 builds fewer
	sed '$(if $(TARGETS),s/targets: .*/targets: [$(TARGETS)]/)' .goreleaser.yml | \
	  VERSION='$(VERSION)' '$(PROGRAMS)/bin/goreleaser' release --config - --snapshot --clean --skip=sign --timeout 2h
	cp terraform-registry-manifest.json dist/$(BINARY)_$(VERSION)_manifest.json

bench: programs peers build $(COMMANDS)/appexposure $(if $(filter Linux,$(shell uname -s)),$(CONTROLLER)) $(if $(BASE),base) $(COMMANDS)/bench ## Measure this provider beside hashicorp/aws and hashicorp/kubernetes; BASE=<commit> adds a side, ARGS=-h lists the options
	@$(IN_LAB) $(COMMANDS)/bench -mirror '$(PEERS)/plugins' $(if $(BASE),-base '$(BASE_DIR)/$(BINARY)') $(ARGS)

programs: ## Install the programs of lab-programs.txt into .tools/
	$(call conda_install,$(PROGRAMS),$(shell grep '^[a-z]' lab-programs.txt))

$(COMMANDS)/appexposure: always
	@$(GO_BUILD) -o $@ ./cmd/appexposure

# Under `go run`, Ctrl-C would end in an error even where it is the way to stop.
$(COMMANDS)/%: always
	@go build -buildvcs=false -o $@ ./internal/lab/cmd/$*

# Compiling it without optimisation saves minutes. The standard library keeps its flags, and so its cached build.
$(CONTROLLER): tools/controller/go.mod tools/controller/go.sum
	go -C tools/controller build -buildvcs=false -ldflags='-s -w' -o '$(CURDIR)/$@' \
	  $(foreach host,github.com k8s.io sigs.k8s.io,-gcflags='$(host)/...=-N -l -dwarf=false') tool
	@touch $@

base:
	rm -rf '$(BASE_DIR)' && mkdir -p '$(BASE_DIR)'
	git archive --output '$(BASE_DIR)/source.tar' '$(BASE)'
	cd '$(BASE_DIR)' && tar xf source.tar && $(GO_BUILD) -o $(BINARY) .

peers:
	$(call conda_install,$(PEERS),$(PEER_PINS))
