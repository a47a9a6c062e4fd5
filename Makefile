PYTHON ?= python3
MVN := mvn --batch-mode --quiet
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
JAR := python/iv4xrl/iv4xrl.jar
JAVA_SOURCES := pom.xml $(shell find java -name target -prune -o -path '*/src/test' -prune -o -print)

# .venv is small. .venv-full adds PyTorch, the trainers and the peers: several gigabytes.
LIGHT := .venv/$(BIN)
FULL := .venv-full/$(BIN)
OLDEST := target/oldest/$(BIN)

.PHONY: demo test test-slow test-oldest lint format bench fuzz stress clean

demo: .venv/ready $(JAR)
	$(LIGHT)/python examples/test_agent.py

test: .venv/ready
	$(MVN) package
	$(LIGHT)/python -m pytest --numprocesses 2

# Trainers, installs and soak tests. SOAK=1 runs the soak tests at full length.
test-slow: .venv-full/ready $(JAR)
	$(FULL)/python -m pytest -m slow --timeout 7200

# The quick Python tests on the lowest versions that pyproject.toml allows. Set PYTHON to the oldest.
test-oldest: $(JAR)
	$(PYTHON) -m venv --clear target/oldest
	$(OLDEST)/python -m pip install --quiet uv
	$(OLDEST)/uv pip install --quiet --python $(OLDEST)/python --resolution lowest-direct \
		--editable '.[render,multi]'
	$(OLDEST)/uv pip install --quiet --python $(OLDEST)/python --group test
	$(OLDEST)/python -m pytest --numprocesses 2

lint: .venv-full/ready
	$(FULL)/ruff check
	$(FULL)/ruff format --check
	$(FULL)/mypy
	$(MVN) --non-recursive spotless:check
	$(MVN) -Plint clean test-compile

format: .venv-full/ready
	$(FULL)/ruff check --fix-only
	$(FULL)/ruff format
	$(MVN) --non-recursive spotless:apply

# ONLY=word runs the groups that have that word in their name; ONLY='systems H2' picks cases too.
bench: .venv-full/ready $(JAR)
	$(MVN) --file benchmarks/pom.xml clean package
	$(MVN) --file benchmarks/systems/pom.xml clean package
	$(MVN) --file benchmarks/spring/pom.xml clean package
	$(MVN) --file benchmarks/bugs/pom.xml clean package
	$(FULL)/python -m benchmarks $(ONLY)

# Each decoder for FUZZ_SECONDS, from the seeds in protocol/vectors.txt. Linux only.
FUZZ_SECONDS ?= 600
FUZZ_CLASSES := java/core/target/classes:java/core/target/test-classes:java/core/target/dependency/*
FUZZ_OPTIONS := -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=target/fuzz/
fuzz: .venv/ready
	$(MVN) --projects java/core test-compile dependency:copy-dependencies
	$(MVN) --non-recursive dependency:copy -Dartifact=com.code-intelligence:jazzer:0.30.0
	$(MVN) --non-recursive dependency:copy -Dartifact=com.code-intelligence:jazzer-api:0.30.0
	java -cp '$(FUZZ_CLASSES)' eu.iv4xr.rl.runtime.RequestFuzzer protocol/vectors.txt target/fuzz/java
	java -Xmx128m -cp '$(FUZZ_CLASSES):target/dependency/*' com.code_intelligence.jazzer.Jazzer \
		--target_class=eu.iv4xr.rl.runtime.RequestFuzzer --reproducer_path=target/fuzz \
		$(FUZZ_OPTIONS) target/fuzz/java
	$(LIGHT)/uv pip install --quiet --python $(LIGHT)/python atheris
	$(LIGHT)/python python/tests/fuzz_replies.py target/fuzz/python $(FUZZ_OPTIONS)
	$(LIGHT)/python python/tests/fuzz_inputs.py traces target/fuzz/traces $(FUZZ_OPTIONS)
	$(LIGHT)/python python/tests/fuzz_inputs.py policies target/fuzz/policies $(FUZZ_OPTIONS)

# The scheduler under jcstress. STRESS=sanity takes seconds.
STRESS ?= quick
stress:
	$(MVN) -Pstress -Dmaven.test.skip --projects java/stress --also-make package
	cd java/stress/target && java -cp 'classes:dependency/*' org.openjdk.jcstress.Main -m $(STRESS)

clean:
	$(MVN) clean
	rm -rf .venv .venv-full python/iv4xrl/*.jar

$(JAR): $(JAVA_SOURCES)
	$(MVN) -Dmaven.test.skip --projects java/server,java/coverage --also-make package
	touch $@

.venv/ready: PACKAGES := --editable '.[render,multi]' --group test
.venv-full/ready: PACKAGES := --editable '.[render,multi,train,openenv]' \
	--group test --group lint --group trainers --group bench
%/ready: pyproject.toml
	$(PYTHON) -m venv $*
	$*/$(BIN)/python -m pip install --quiet uv
	$*/$(BIN)/uv pip install --quiet --python $*/$(BIN)/python $(PACKAGES)
	touch $@
