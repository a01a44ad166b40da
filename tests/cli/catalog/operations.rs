//! Faults of other compactors, for the tools of operations and of the JVM, .NET, Ruby and PHP.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use rtk::{Call, Exit, catalog, filter};

use super::fixture;
use crate::sandbox::Sandbox;

fn plan(command: &str) -> Option<catalog::Treatment> {
    catalog::plan(&Call::from_words(command.split(' ')).unwrap())
}

fn compacted(command: &str, raw: &str) -> String {
    String::from_utf8(filter::compact(&plan(command).unwrap(), raw.as_bytes(), Exit::SUCCESS)).unwrap()
}

fn numbered(text: &str, count: usize) -> String {
    (1..=count).map(|number| format!("{text} {number}\n")).collect()
}

/// Answers one request on loopback, and gives its URL.
fn serve(body: impl Into<Vec<u8>>) -> String {
    let (listener, body) = (TcpListener::bind("127.0.0.1:0").unwrap(), body.into());
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        BufReader::new(&client).lines().find(|line| line.as_ref().is_ok_and(String::is_empty));
        write!(client, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
        client.write_all(&body).unwrap();
    });
    url
}

#[test]
fn data_and_endless_modes_run_raw() {
    for command in [
        "helm template shop ./shop",
        "helm get values shop",
        "helm list -o json",
        "kubectl get pods -o yaml",
        "kubectl get pods -ojsonpath={.items}",
        "kubectl get pods -w -o json",
        "kubectl logs -f api",
        "kubectl exec api -- cat /etc/app.conf",
        "kubectl describe configmap app",
        "kubectl apply -f app.yaml --dry-run=client -o yaml",
        "docker run image cat app.conf",
        "docker compose exec db ps",
        "docker compose up",
        "docker compose -f dev.yml logs -f",
        "docker logs -f api",
        "docker ps -aq",
        "docker inspect api",
        "docker build -o - .",
        "terraform output",
        "terraform show next.plan",
        "terraform plan -json",
        "gh api repos/acme/shop",
        "gh pr view 12 --json body",
        "gh pr checks --watch --json name",
        "curl -sSL example.com",
        "curl -N example.com",
        "wget -qO- example.com",
        "wget -O - example.com",
        "aws s3 cp s3://shop/app.conf -",
        "rsync --server -v . .",
        "ping example.com",
        "psql -At -c select",
        "ps -o pid=",
        "mvn help:effective-pom",
        "mvn spring-boot:run",
        "gradle :web:bootRun",
        "gradle dependencies",
        "dotnet run",
        "dotnet build -getProperty:Version",
        "bundle exec rspec -f json",
        "bundle exec ruby export.rb",
        "rake -T",
        "fd -e log -x cat",
    ] {
        assert_eq!(plan(command), None, "{command}");
    }
}

#[test]
fn options_before_the_subcommand_do_not_hide_it() {
    for (command, label) in [
        ("terraform -chdir=prod plan", "terraform plan"),
        ("kubectl -n shop --context prod get pods", "kubectl get"),
        ("docker -H tcp://example.com compose -f dev.yml -p shop ps", "docker compose ps"),
        ("helm -n shop list", "helm list"),
        ("gh -R acme/shop pr checks", "gh pr checks"),
        ("apt-get -o Debug=1 install jq", "apt install"),
        ("bundle exec rspec spec", "rspec"),
        ("./gradlew -p cart test", "gradle"),
    ] {
        assert_eq!(plan(command).map(|plan| plan.label).as_deref(), Some(label), "{command}");
    }
}

#[test]
fn rules_hold_in_every_spelling() {
    let sandbox = Sandbox::new();
    let rules = "[permissions]\ndeny = ['terraform destroy', 'kubectl delete', 'docker rm --force', \
                 'docker compose down --volumes', 'helm uninstall', 'gh pr merge -d', 'rsync --delete']";
    sandbox.write(sandbox.home.join("config/rtk/config.toml"), rules);
    for tool in ["terraform", "kubectl", "docker", "helm", "gh", "rsync"] {
        sandbox.tool(tool, "echo ran");
    }
    let runs = |command: &str| {
        let output =
            sandbox.shimmed_command(command).env("XDG_CONFIG_HOME", sandbox.home.join("config")).output();
        output.unwrap().stdout == b"ran\n"
    };
    for command in [
        "terraform -chdir=prod destroy",
        "kubectl -n shop --context prod delete pod api",
        "docker -H tcp://example.com rm -f api",
        "docker compose -f dev.yml down -v",
        "helm --kube-context prod uninstall shop",
        "gh -R acme/shop pr merge 12 --delete-branch",
        "rsync -a --delete-after site/ backup/",
    ] {
        assert!(!runs(command), "{command}");
    }
    for command in
        ["kubectl -n delete get pods", "docker rm api", "docker compose -f dev.yml down", "rsync -a a b"]
    {
        assert!(runs(command), "{command}");
    }
}

#[test]
fn another_machines_script_arrives_as_typed() {
    let sandbox = Sandbox::new();
    sandbox.tool("docker", r#"printf '[%s]' "$@""#);
    let command = r#"docker run image bash -c "git status && ls""#;
    assert_eq!(sandbox.shimmed(command).ok(), "[run][image][bash][-c][git status && ls]");
    assert!(!sandbox.rtk(&["rewrite", command]).stdout.contains("rtk ls"));
}

#[test]
fn a_containers_log_is_whole_or_keeps_its_failure_and_end() {
    let short = numbered("handled order", 80);
    assert_eq!(compacted("docker logs api", &short), short);
    let long = numbered("handled order", 4000) + "ERROR: disk full\n" + &numbered("queued order", 4000);
    for command in ["docker logs api", "kubectl logs api"] {
        let text = compacted(command, &long);
        assert!(text.len() < long.len() / 4 && text.contains("rtk recall"), "{text}");
        assert!(text.contains("ERROR: disk full\n") && text.contains("queued order 4000\n"), "{text}");
    }
}

#[test]
fn a_plan_keeps_the_text_of_a_multi_line_value() {
    let value =
        "      + input = <<-EOT\n            port    = 80\n\n            db: Creating...\n        EOT\n";
    let raw = numbered("reading module", 20)
        + "Terraform used the selected providers to generate the following execution\n"
        + "Terraform will perform the following actions:\n"
        + value
        + "      + name    = \"api\"\n";
    assert!(compacted("terraform plan", &raw).ends_with(&format!("{value}      + name = \"api\"\n")));
}

#[test]
fn an_empty_cell_stays_visible() {
    let rows = "api     Up 2 hours   8080/tcp   web\n".repeat(5) + "queue   Exited (1)              worker\n";
    let text = compacted("docker ps", &format!("IMAGE   STATUS       PORTS      NAMES\n{rows}"));
    assert!(text.ends_with("queue\tExited (1)\t\tworker\n"), "{text}");
}

#[test]
fn diff_reports_a_change_of_one_digit() {
    let sandbox = Sandbox::new();
    let around = numbered("# a comment that both files share, number", 5);
    sandbox.write("old.yml", format!("{around}a: 1\n{around}"));
    sandbox.write("new.yml", format!("{around}a: 2\n{around}"));
    for (command, change) in [("diff", "< a: 1\n---\n> a: 2\n"), ("diff -u", "-a: 1\n+a: 2\n")] {
        let ran = sandbox.shimmed(&format!("{command} old.yml new.yml"));
        assert!(ran.stdout.contains(change) && ran.code() == 1, "{ran:?}");
    }
}

#[test]
fn ps_into_a_pipe_is_raw() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.bash("rtk ps aux | sed -n 1p").ok(), sandbox.bash("ps aux | sed -n 1p").ok());
    assert!(sandbox.shimmed("ps aux").ok().starts_with("USER PID %CPU"));
}

#[test]
fn curl_loses_its_meter_and_nothing_of_the_body() {
    let body = "42\n\n\n  padded  \r\n".to_owned() + &"\x1b[1msame\n".repeat(30) + "no newline";
    let ran = Sandbox::new().shimmed(&format!("curl {} 2>&1", serve(body.clone())));
    assert_eq!(ran.ok(), body);
}

#[test]
fn a_large_body_reaches_a_pipe_whole_and_the_model_in_part() {
    let (sandbox, body) = (Sandbox::new(), numbered("an order with the number", 100_000));
    assert!(sandbox.shimmed(&format!("curl {} | cat", serve(body.clone()))).ok() == body);
    let text = sandbox.shimmed(&format!("curl {}", serve(body.clone()))).ok();
    assert!(text.starts_with(&body[..20_000]) && text.len() < 30_000 && text.contains("rtk recall"));
}

#[test]
fn another_language_passes_whole() {
    let raw = "Lecture des listes de paquets…\nConstruction de l'arbre des dépendances…\n\
               Lecture des informations d'état…\nE: Impossible de trouver le paquet nope\n\
               E: Impossible de trouver le paquet rien\n";
    assert_eq!(compacted("apt-get install nope rien", raw), raw);
}

#[test]
fn the_list_of_tools_says_which_were_built_from_a_documented_format() {
    let fixtures = fixture::all();
    for tool in catalog::tools().filter(|tool| fixtures.iter().any(|it| it.tool == tool.id)) {
        let is_documented =
            fixtures.iter().any(|it| it.tool == tool.id && it.field("source") == "documented");
        assert_eq!(tool.description.contains("from the documented format"), is_documented, "{}", tool.id);
    }
}
