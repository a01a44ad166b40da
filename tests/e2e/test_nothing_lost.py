"""What the model knows of a command that its agent kills, or whose two streams it joins."""

from setups import cases, start


@cases("pi bash ci")
def test_a_killed_log_shows_how_far_it_got(world, name, shell, sandbox):
    agent, options = start(world, name, shell, sandbox)
    world.write(
        "Makefile",
        "all:\n\t@seq -f 'copied row %g' 2000; for n in $$(seq 400); do echo index $$n; sleep 0.1; done\n",
    )
    world.rtk("shim", "install", "--agent", name)
    (shown,) = agent.run([agent.shell("make", timeout=8)], **options).results
    assert ": index " in shown and "rtk recall" in shown, shown


@cases("pi bash ci", "opencode bash")
def test_stdout_and_stderr_keep_their_order(world, name, shell, sandbox):
    agent, options = start(world, name, shell, sandbox)
    world.write("Makefile", "all:\n\t@echo first >&2; echo second; echo third >&2; echo fourth\n")
    world.rtk("shim", "install", "--agent", name)
    (shown,) = agent.run(["make"], **options).results
    assert "first\nsecond\nthird\nfourth" in shown, shown
