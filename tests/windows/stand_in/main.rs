//! A program for the Windows tests. Under a tool's name it acts as `STAND_IN` says, by default printing the
//! `.out` file beside it. As `host` it stands for whatever starts a tool, and its first argument says how.

mod system;

use std::io::{self, Write};
use std::path::Path;
use std::process::{self, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

fn main() -> io::Result<()> {
    let (own, words) = (env::current_exe()?, env::args().skip(1).collect::<Vec<_>>());
    process::exit(match own.ends_with("host.exe") {
        true => host(&words[0], &words[1..])?,
        false if own.ends_with("cat-tool.exe") => tool(&own, "cat", &words)?,
        false => tool(&own, &env::var("STAND_IN").unwrap_or_default(), &words)?,
    })
}

fn command(words: &[String]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

fn await_file(name: &str) {
    while !Path::new(name).exists() {
        thread::sleep(Duration::from_millis(20));
    }
}

fn announce() -> io::Result<()> {
    fs::write("pid.new", process::id().to_string()).and_then(|()| fs::rename("pid.new", "pid"))
}

fn tool(own: &Path, action: &str, words: &[String]) -> io::Result<i32> {
    extern "system" fn tidy_up(_: u32) -> i32 {
        thread::sleep(Duration::from_millis(300));
        println!("tidied up");
        process::exit(40)
    }
    let child = |action| Command::new(own).env("STAND_IN", action).spawn();
    match action {
        "" => io::stdout().write_all(&fs::read(own.with_extension("out"))?)?,
        "args" => words.iter().for_each(|word| println!("<{word}>")),
        "line" => println!("{}", system::command_line()),
        "cat" => drop(io::copy(&mut io::stdin(), &mut io::stdout())?),
        "daemon" => drop(child("wait")?),
        "parent" => drop(child("wait")?.wait()?),
        "wait" => {
            system::on_ctrl_c(tidy_up);
            announce()?;
            await_file("go");
            println!("went on");
        }
        code => return Ok(code.parse::<u32>().expect("an exit code") as i32),
    }
    Ok(0)
}

fn host(action: &str, words: &[String]) -> io::Result<i32> {
    extern "system" fn ignore(_: u32) -> i32 {
        1
    }
    let status = match action {
        // As an agent does: `NAME=value... -- PROGRAM...`, with pipes, and the status in a file.
        "launch" => {
            let (variables, words) = words.split_at(words.iter().position(|word| word == "--").expect("--"));
            let mut command = command(&words[1..]);
            command.envs(variables.iter().filter_map(|variable| variable.split_once('=')));
            command.stdin(if env::var_os("HAS_INPUT").is_some() { Stdio::inherit() } else { Stdio::null() });
            let output = system::give_console(&mut command).output()?;
            io::stdout().write_all(&output.stdout)?;
            io::stdout().flush()?;
            io::stderr().write_all(&output.stderr)?;
            fs::write(
                env::var("STATUS").expect("STATUS"),
                (output.status.code().unwrap_or(1) as u32).to_string(),
            )?;
            return Ok(0);
        }
        "bare" => command(words).status()?,
        "ctrl-c" | "kill" => {
            system::on_ctrl_c(ignore);
            let mut child = command(words).spawn()?;
            await_file("pid");
            if action == "kill" {
                child.kill()?
            } else {
                system::press_ctrl_c()
            }
            child.wait()?
        }
        "ended" => return Ok((!system::ends_within(words[0].parse().expect("a pid"), 20_000)).into()),
        // `ROUNDS` and then commands, with `|` between their words: the seconds of each, a line for each round.
        "time" => {
            for _ in 0..words[0].parse().expect("a count") {
                for line in &words[1..] {
                    let (start, words) =
                        (Instant::now(), line.split('|').map(String::from).collect::<Vec<_>>());
                    assert!(command(&words).stdout(Stdio::null()).status()?.success());
                    print!("{} ", start.elapsed().as_secs_f64());
                }
                println!();
            }
            return Ok(0);
        }
        _ => panic!("no such action"),
    };
    Ok(status.code().unwrap_or(1))
}
