# `make run ARGS='--rounds 50'` passes flags on to the server.
ARGS ?=
# A test often waits for a server or a page, so a few more run at once than there are cores.
export RUST_TEST_THREADS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 2)

.PHONY: run demo test lint sql fuzz store-release package wheel bench bench-python bench-site bench-shares bench-workbench bench-side-hills bench-forecast bench-house bench-relatives bench-scale

run:
	@scripts/install-packages run
	cargo run --release --locked -- $(ARGS)

demo:
	@$(MAKE) --no-print-directory run ARGS='--demo $(ARGS)'

test: lint
	cargo test --workspace --locked --no-fail-fast
	scripts/python-package test

lint:
	@scripts/install-packages test
	cargo fmt --all --check
	scripts/describe-sql --check
	cargo clippy --workspace --all-targets --features fuzz/targets --locked -- -D warnings
	shellcheck .ci/run fuzz/run fuzz/rustc pool/tune.sh scripts/* packaging/post* packaging/pre*
	npm ci --no-audit --no-fund
	npm run lint
	scripts/python-package lint

# After a change to a query or a migration.
sql:
	@scripts/install-packages test
	scripts/describe-sql

# `make fuzz TARGET=mail` takes ten minutes. ARGS go to libFuzzer.
fuzz:
	fuzz/run $(TARGET) $(ARGS)

# Once for each release, after its version is set.
store-release:
	cargo build --locked
	PATH="$${CARGO_TARGET_DIR:-$$PWD/target}/debug:$$PATH" cargo run --locked --example store_release

package:
	@scripts/install-packages package
	cargo build --release --locked
	scripts/build-package

wheel:
	scripts/python-package build

# `ARGS='--beside PROGRAM'` also times the short battles in another `pmars`, such as an earlier build.
bench:
	@scripts/install-packages wheel
	cargo bench --locked -p mars --bench engine
	cargo build --release --locked
	python3 crates/pmars/benches/short_battles.py "$${CARGO_TARGET_DIR:-target}/release/dynahill" $(ARGS)

# It takes two minutes. ARCHIVE is a folder of real warriors, with the folders 94 and NW.
bench-python:
	scripts/python-package bench "$(abspath $(ARCHIVE))"

bench-site:
	@scripts/install-packages bench
	cargo build --release --locked
	scripts/bench-site target/release/dynahill

# It takes five minutes, and needs Linux. `ARGS=Trials` runs one flood.
bench-shares:
	@scripts/install-packages run
	cargo bench --locked -p dynahill --bench shares -- $(ARGS)

bench-workbench:
	@scripts/install-packages test
	cargo bench --locked -p dynahill --bench workbench

# It takes five minutes.
bench-side-hills:
	@scripts/install-packages run
	cargo bench --locked -p dynahill --bench side_hills

# It takes a quarter of an hour. ARCHIVE is a folder of real warriors; `ARGS=truth` or `ARGS=speed` runs one part.
bench-forecast:
	@scripts/install-packages run
	ARCHIVE="$(abspath $(ARCHIVE))" cargo bench --locked -p dynahill --bench forecast -- $(ARGS)

# It takes three quarters of an hour. ARCHIVE is a folder of real warriors; `ARGS=champions`, `ARGS=breeding` or `ARGS=nano` runs one part.
bench-house:
	@scripts/install-packages run
	ARCHIVE="$(abspath $(ARCHIVE))" cargo bench --locked -p dynahill --bench house -- $(ARGS)

# It takes three minutes. ARCHIVE is a folder of real warriors; `ARGS=disguises`, `ARGS=flags` or `ARGS=speed` runs one part.
bench-relatives:
	ARCHIVE="$(abspath $(ARCHIVE))" cargo bench --locked -p relatives --bench archive -- $(ARGS)

# It takes over half an hour, 5 GB of memory and 15 GB of disk. `ARGS=size` or `ARGS=history` runs one part.
bench-scale:
	@scripts/install-packages run
	cargo bench --locked -p dynahill --bench scale -- $(ARGS)
