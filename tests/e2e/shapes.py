"""Command shapes, each around a `git status` whose advice lines show whether it was compacted."""

ADVICE = 'use "git restore'

READ_BY_THE_MODEL = {
    "plain": "git status",
    "after cd": "cd ../project && git status",
    "before true": "git status; true",
    "stderr joined": "git status 2>&1",
    "under timeout": "timeout 60 git status",
    "in a script": "./script.sh",
    "under make": "make -s status",
    "in a nested shell": "bash -c 'git status'",
}

# What reaches a program is kept in {out}, for comparison with the real bytes.
READ_BY_A_PROGRAM = {
    "pipe": "git status | cat >{out}",
    "joined pipe": "git status 2>&1 | cat >{out}",
    "pipe to the model": "git status | tee {out}",
    "joined pipe to the model": "git status 2>&1 | tee {out}",
    "substitution": 'x=$(git status); echo "$x" >{out}',
    "file": "git status >{out}",
    "appended file": "git status >>{out}",
    "group": "{{ git status; }} >{out}",
    "loop": "for i in 1; do git status; done >{out}",
    "exec": "exec >{out}; git status",
    "nested substitution": "x=$(bash -c 'git status'); echo \"$x\" >{out}",
    "nested shell to a file": "bash -c 'git status' >{out}",
    "nested login shell": "bash -lc 'git status' | cat >{out}",
    "nested zsh": "zsh -c 'git status' | cat >{out}",
    "own session": "setsid -w bash -c 'git status' | cat >{out}",
    "process substitution": "git status > >(cat >{out}); "
    "for i in $(seq 99); do [ -s {out} ] || sleep .1; done",
    "python": "python3 capture.py {out}",
    "node": "node capture.js {out}",
    "script to a file": "./script.sh >{out}",
}


def prepare(world):
    world.write("script.sh", "#!/bin/bash\ngit status\n", executable=True)
    world.write("Makefile", "status:\n\tgit status\n")
    world.write(
        "capture.py",
        "import subprocess, sys\n"
        "ran = subprocess.run(['bash', '-c', 'git status'], capture_output=True, start_new_session=True,\n"
        "                     stdin=subprocess.DEVNULL)\n"
        "open(sys.argv[1], 'wb').write(ran.stdout)\n",
    )
    world.write(
        "capture.js",
        "const options = { shell: '/bin/bash', detached: true, stdio: ['ignore', 'pipe', 'pipe'] };\n"
        "const bytes = require('child_process').execSync('git status', options);\n"
        "require('fs').writeFileSync(process.argv[2], bytes);\n",
    )
    world.write(".gitignore", "/out\n/.*/\n/.[b-fh-z]*\n/.gitconfig\n/.gitmodules\n")
    world.bash("mkdir out && git add . && git reset -q notes.txt && git commit -qm shapes")


def is_compact(result):
    return "notes.txt" in result and ADVICE not in result


def piped_status(world):
    """A command that leaves in `piped` what the next stage of its pipeline got."""
    world.write(".git/info/exclude", "piped\n")
    return "git status | tee piped"


def check(agent, compacted=tuple(READ_BY_THE_MODEL), without=(), extra=(), **options):
    """Runs every shape in one turn, and gives the results of the `extra` steps."""
    world = agent.world
    prepare(world)
    exact = {name: shape for name, shape in READ_BY_A_PROGRAM.items() if name not in without}
    files = {name: f"out/{number}" for number, name in enumerate(exact)}
    steps = READ_BY_THE_MODEL | {name: shape.format(out=files[name]) for name, shape in exact.items()}
    run = agent.run([*steps.values(), *extra], **options)
    results = dict(zip(steps, run.results, strict=False))

    real = world.bash("git status")
    assert ADVICE in real
    for name, file in files.items():
        assert (world.project / file).exists(), f"{name}: {results[name]}"
        assert world.read(file) == real, name
    assert all("notes.txt" in results[name] for name in READ_BY_THE_MODEL), results
    assert [name for name in READ_BY_THE_MODEL if is_compact(results[name])] == list(compacted)
    return run.results[len(steps) :]
