PREFIX ?= /usr/local
# Debian's own, because its pytest is installed for that one.
PYTHON ?= /usr/bin/python3

# Everything that is installed. The command finds the others beside itself.
PROGRAMS := coffer coffer-app coffer-browser coffer-clipboard coffer-films coffer-fingerprint coffer-phone \
  coffer-pictures
# The worker that reads text is optional: make TEXT=no && sudo make install TEXT=no
TEXT ?= yes
ifneq ($(TEXT),no)
PROGRAMS += coffer-text
FOR_TEXT := text
endif

RELEASE := .build/release
BUILT := .build/release.stamp
TOOLS := .build/lint-tools
PAGE_TOOLS := $(CURDIR)/.build/page-tools
FOR_RELEASE := -c release -debug-info-format none
# The quickest way to compile everything once.
QUICKLY := -debug-info-format none -Xswiftc -whole-module-optimization -Xswiftc -num-threads -Xswiftc 1 \
  -Xswiftc -disable-batch-mode
# Its own folder lets it run beside the release build.
FOR_TESTS := --scratch-path .build/tests $(QUICKLY)
# A test of the command spends about half its time waiting, for a timer, a disk or a page.
export PYTEST_XDIST_AUTO_NUM_WORKERS ?= $(shell echo $$((2 * $$(nproc))))
# The last release, which stores format 1.
RELEASED_COMMIT := 5b514cee1a828a34d8afebd433f3af03b503ecdb
RELEASED := .build/released
# The release that try-readme and try-packages use, by its code name: make try-readme DEBIAN=trixie
OWN_DEBIAN = $(shell . /etc/os-release && echo $$VERSION_CODENAME)
DEBIAN = $(OWN_DEBIAN)
SOURCES := Package.swift $(shell find Sources)

LIB := $(DESTDIR)$(PREFIX)/lib/coffer
LINK := $(DESTDIR)$(PREFIX)/bin/coffer
MANUAL := $(DESTDIR)$(PREFIX)/share/man/man1/coffer.1
FOR_BASH := $(DESTDIR)$(PREFIX)/share/bash-completion/completions/coffer
FOR_ZSH := $(DESTDIR)$(PREFIX)/share/zsh/site-functions/_coffer
FOR_FISH := $(DESTDIR)$(PREFIX)/share/fish/vendor_completions.d/coffer.fish
SHARE := $(DESTDIR)$(PREFIX)/share/coffer
DESKTOP := $(DESTDIR)$(PREFIX)/share/applications/coffer.desktop
ICON := $(DESTDIR)$(PREFIX)/share/icons/hicolor/scalable/apps/coffer.svg
UNITS := $(DESTDIR)$(PREFIX)/share/systemd/user
SERVICE := $(UNITS)/coffer-fade.service
TIMER := $(UNITS)/coffer-fade.timer
# This link has systemd start the timer whenever a user logs in.
WANTED := $(UNITS)/timers.target.wants/coffer-fade.timer

.PHONY: build demo test test-tools build-tests test-swift test-command test-firefox test-races released test-released lint
.PHONY: bench deniability simulation short-simulation fuzz races deb try-library try-packages try-readme install uninstall clean
# SwiftPM and apt each take a lock, and SwiftPM uses every core by itself.
.NOTPARALLEL:

build: $(BUILT)

# With a stamp, `sudo make install` after `make` needs no Swift on root's PATH. It has the time at
# which the build began, so that an edit made meanwhile is not missed.
$(BUILT): $(SOURCES) $(if $(filter-out $(wildcard $(RELEASE)/*),$(PROGRAMS:%=$(RELEASE)/%)),missing)
	@scripts/setup build $(FOR_TEXT)
	@mkdir -p .build && touch $@.new
	for program in $(PROGRAMS); do swift build $(FOR_RELEASE) --product $$program || exit; done
	@mv $@.new $@
.PHONY: missing

demo: build
	@scripts/demo $(RELEASE)/coffer

test:
	@scripts/test $(ALSO)

test-tools:
	@scripts/setup test
	@PYTHON=$(PYTHON) scripts/test-tools

build-tests:
	@scripts/setup build text
	swift build --build-tests $(FOR_TESTS)

test-swift: build-tests
	@scripts/setup test
	swift test --skip-build $(FOR_TESTS)

# For example: make test-command ARGS='-k passwd'
test-command: $(if $(COFFER_BIN),,build) test-tools
	$(PYTHON) -m pytest $(ARGS)

# Every test of the app's page. test-command runs only some of them in Firefox.
test-firefox: $(if $(COFFER_BIN),,build) test-tools
	COFFER_ALL_IN_FIREFOX=1 $(PYTHON) -m pytest -k firefox_esr $(ARGS)

# The same in Chromium, with calls delayed at random to bring races out. For example: SEED=7
test-races: $(if $(COFFER_BIN),,build) test-tools
	COFFER_DELAYS=$(or $(SEED),1) $(PYTHON) -m pytest -k chromium --numprocesses=5 $(ARGS)

released: $(RELEASED)/$(RELEASED_COMMIT)

# The stamp is named for the commit, so it is built again only if that changes. That commit takes
# warnings for errors, and expects a libzip whose header does not say which pointers may be null.
$(RELEASED)/$(RELEASED_COMMIT):
	@git cat-file -e $(RELEASED_COMMIT) 2>/dev/null || { \
	  echo "released: Commit $(RELEASED_COMMIT) is not here. Use a clone with the whole history, or run 'git fetch --unshallow'." >&2; \
	  exit 1; }
	@scripts/setup build
	rm -rf $(RELEASED) && mkdir -p $(RELEASED)/source
	git archive $(RELEASED_COMMIT) | tar -x -C $(RELEASED)/source
	sed -i 's/\.treatAllWarnings(as: \.error)//' $(RELEASED)/source/Package.swift
	sed -i 's/^#include <zip.h>/#define _Nonnull\n#define _Nullable\n&/' $(RELEASED)/source/Sources/CZip/include/CZip.h
	swift build --package-path $(RELEASED)/source $(QUICKLY) --product coffer
	mv $(RELEASED)/source/.build/debug/coffer $(RELEASED)
	rm -rf $(RELEASED)/source
	@touch $@

# Runs the last release beside this build. COFFER_RELEASED names one that is built already.
test-released: $(if $(COFFER_BIN),,build) $(if $(COFFER_RELEASED),,released) test-tools
	$(PYTHON) -m pytest -m released Tests/EndToEnd/test_released.py $(ARGS)

lint: $(TOOLS)/stamp $(PAGE_TOOLS)/stamp build-tests
	@scripts/setup lint
	swift format lint --strict --parallel --recursive Package.swift Sources Tests bench
	$(PYTHON) scripts/layers.py Sources .build/tests/debug/index/store
	$(TOOLS)/bin/ruff check
	$(TOOLS)/bin/ruff format --check
	$(TOOLS)/bin/mypy --strict --exclude '^Tests/' .
	micromamba run --prefix $(PAGE_TOOLS) biome check --error-on-warnings app
	micromamba run --prefix $(PAGE_TOOLS) tsc
	shellcheck $$(grep -rlE '^#!.*sh$$' .ci scripts)

$(TOOLS)/stamp: scripts/lint-requirements.txt
	@scripts/setup lint
	$(PYTHON) -m venv --clear $(TOOLS)
	$(TOOLS)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

$(PAGE_TOOLS)/stamp: scripts/tools/lint
	rm -rf $(PAGE_TOOLS)
	micromamba create --quiet --yes --channel conda-forge --prefix $(PAGE_TOOLS) $$(cat $<)
	@touch $@

# For example: make bench ARGS='put cat --scale 0.25 --runs 3'
bench: build
	@scripts/setup bench
	@PYTHON=$(PYTHON) scripts/test-tools
	swift build $(FOR_RELEASE) --product bench-fill
	@$(PYTHON) -m bench $(ARGS)

# Needs root. For example: make deniability ON=xfs ARGS='--seed 7 --stores 4000 logins'
deniability:
	@scripts/setup build images
	swift build $(FOR_RELEASE) --product deniability
	@status=0; for system in $(or $(ON),ext4 btrfs); do printf '\nOn %s:\n\n' $$system; \
	  scripts/in-image $$system 1G $(RELEASE)/deniability $(ARGS) || status=1; done; exit $$status

# For example, 500 histories from seed 7: make simulation ARGS='500 7'
simulation:
	@scripts/setup build
	swift build $(FOR_RELEASE) --product simulation
	@$(RELEASE)/simulation $(ARGS)

short-simulation:
	@$(MAKE) --no-print-directory simulation ARGS=100

# For example, one minute for each of two parsers: make fuzz ARGS='60 root import-csv'
fuzz:
	@scripts/setup build
	@scripts/fuzz $(or $(ARGS),300)

races:
	@scripts/setup build test text
	@scripts/races $(QUICKLY)

deb: build
	@scripts/setup deb
	rm -rf .build/deb
	@$(MAKE) --silent install PREFIX=/usr DESTDIR=.build/deb/tree
	@scripts/deb .build/deb/tree

try-library: build test-tools
	$(PYTHON) -m pytest -m packaging

# Needs root. A package suits only the release on which it is built, so another's is built in a root.
ifeq ($(DEBIAN),$(OWN_DEBIAN))
try-packages: deb try-library
	scripts/try-deb $(DEBIAN) .build/deb/coffer_*.deb .build/deb/coffer-text_*.deb
else
try-packages:
	@scripts/setup deb
	@mkdir -p .build
	scripts/fresh-clone $(DEBIAN) 'make deb try-library >&2 && cd .build/deb && tar -c *.deb' \
	  | tar -x -C .build --transform 's/_.*/-$(DEBIAN).deb/'
	scripts/try-deb $(DEBIAN) .build/coffer-$(DEBIAN).deb .build/coffer-text-$(DEBIAN).deb
endif

# Needs root.
try-readme:
	@scripts/setup deb
	scripts/fresh-clone $(DEBIAN) 'make demo && make test'

install: build
	@umask 022 && for file in "$(LIB)/." "$(LINK)" "$(MANUAL)" "$(FOR_BASH)" "$(FOR_ZSH)" "$(FOR_FISH)" "$(WANTED)"; \
	  do mkdir -p "$$(dirname "$$file")" || exit; done
	install -m 755 $(PROGRAMS:%=$(RELEASE)/%) "$(LIB)"
	rm -rf "$(LIB)/app"
	umask 022 && cp -R --no-preserve=mode app "$(LIB)"
	install -D -m 644 app/icon.svg "$(ICON)"
	sed 's|@PREFIX@|$(PREFIX)|' desktop/coffer.desktop | install -D -m 644 /dev/stdin "$(DESKTOP)"
	ln -sfn ../lib/coffer/coffer "$(LINK)"
	$(RELEASE)/coffer manual > "$(MANUAL)"
	$(RELEASE)/coffer completions bash > "$(FOR_BASH)"
	$(RELEASE)/coffer completions zsh > "$(FOR_ZSH)"
	$(RELEASE)/coffer completions fish > "$(FOR_FISH)"
	sed 's|@PREFIX@|$(PREFIX)|' systemd/coffer-fade.service > "$(SERVICE)"
	install -m 644 systemd/coffer-fade.timer "$(TIMER)"
	ln -sfn ../coffer-fade.timer "$(WANTED)"
	install -D -m 644 -t "$(SHARE)/rescue" rescue/*.py
	install -m 644 docs/format.md "$(SHARE)"
	@chmod 644 "$(MANUAL)" "$(FOR_BASH)" "$(FOR_ZSH)" "$(FOR_FISH)" "$(SERVICE)"

uninstall:
	rm -f $(PROGRAMS:%="$(LIB)/%") "$(LIB)/coffer-text" "$(LINK)" "$(MANUAL)" "$(FOR_BASH)" "$(FOR_ZSH)" "$(FOR_FISH)"
	rm -rf "$(SHARE)/rescue" "$(SHARE)/format.md"
	rm -f "$(SERVICE)" "$(TIMER)" "$(WANTED)" "$(DESKTOP)" "$(ICON)"
	rm -rf "$(LIB)/app"
	[ ! -d "$(LIB)" ] || rmdir --ignore-fail-on-non-empty "$(LIB)"
	[ ! -d "$(SHARE)" ] || rmdir --ignore-fail-on-non-empty "$(SHARE)"

clean:
	rm -rf .build
