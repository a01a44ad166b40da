//! A hook can approve and can prompt, and deny and ask rules still hold after it.

use std::path::Path;

use crate::integrations::host::{AgentProcess, Host, Listed, Objection, Permit, Request, read_only};
use crate::paths;
use crate::rewrite::claude::{self, Rules, Ruling};
use crate::rewrite::{Rewrite, Step};

/// A program that only a rule for all commands can match.
const UNNAMED: &str = "\u{1}";

pub struct Claude {
    rules: Rules,
    /// False when Claude may be ignoring some of the allow rules that were read.
    allow_rules_hold: bool,
    /// Commands that Claude runs outside its sandbox, which it knows by their text.
    unsandboxed: Listed,
}

impl Claude {
    pub fn load(request: &Request, launcher: Option<AgentProcess>) -> Self {
        let (mut rules, mut unsandboxed) = (Rules::load(&request.cwd), Listed::default());
        // Plan mode and auto mode set allow rules aside.
        let mut allow_rules_hold =
            !matches!(request.payload["permission_mode"].as_str(), Some("plan" | "auto"));
        if let Some(launcher) = launcher {
            for (ruling, flags) in [
                (Ruling::Allow, ["--allowedTools", "--allowed-tools"]),
                (Ruling::Deny, ["--disallowedTools", "--disallowed-tools"]),
            ] {
                launcher.rules(&flags).into_iter().for_each(|rule| rules.add(ruling, rule));
            }
            if let Some(named) = launcher.values(&["--settings"]).first() {
                let project = paths::from_variable("CLAUDE_PROJECT_DIR").unwrap_or(request.cwd.clone());
                match serde_json::from_str(named) {
                    Ok(settings) => rules.add_settings(&settings, &project, true),
                    Err(_) => rules.add_file(&project.join(named), &project, true),
                }
            }
            allow_rules_hold &= !launcher.has(&["--setting-sources"]);
        }
        allow_rules_hold &= !rules.are_managed_only;
        unsandboxed.add_prefixes(rules.unsandboxed.iter().map(String::as_str), None);
        rules.problems.iter().for_each(crate::warn);
        Self { rules, allow_rules_hold, unsandboxed }
    }

    /// Whether the step may get `rtk` at all, whatever the rest of the line is.
    fn tolerates(&self, request: &Request, step: &Step) -> bool {
        // In a worktree of its own, Claude refuses git behind a program that it cannot see through.
        let is_guarded_git = step.call.first().is_some_and(|program| program == "git")
            && request.cwd.to_string_lossy().contains("/.claude/worktrees/");
        let is_unopposed = self.objection(step).is_none() && self.after(step) <= Ruling::Unlisted;
        is_unopposed && !is_guarded_git && !claude::has_own(&step.call) && !self.unsandboxed.covers(step)
    }

    /// The rules' verdict on the rewritten step.
    fn after(&self, step: &Step) -> Ruling {
        let rulings = [step.rendered(), format!("rtk {}", step.call.join(" "))]
            .map(|text| self.rules.judge_text(&text));
        let strongest = rulings[0].max(rulings[1]);
        if strongest == Ruling::Unlisted { rulings[0].min(rulings[1]) } else { strongest }
    }

    fn runs_unasked(&self, request: &Request, step: &Step, folder: &Path) -> bool {
        // Claude checks the files that a reader is given, even under an allow rule.
        let is_checked = read_only::possibly(&step.call);
        let opens_files = step.call.first().is_some_and(|program| ["grep", "rg"].contains(&program.as_str()));
        if is_checked
            && (!read_only::stays_inside(&step.command, folder)
                || opens_files && self.rules.restricts_reading())
        {
            return false;
        }
        match self.rules.judge(&step.command) {
            Ruling::Allow if self.allow_rules_hold => true,
            Ruling::Allow | Ruling::Unlisted => {
                spares_readers(request) && read_only::surely(&step.command, folder)
            }
            Ruling::Ask | Ruling::Deny => false,
        }
    }

    fn prompts_both_ways(&self, request: &Request, step: &Step) -> bool {
        let is_spared = spares_readers(request) && read_only::possibly(&step.call);
        let rulings = [self.rules.judge(&step.command), self.after(step)];
        step.prefix.is_some() && !is_spared && rulings == [Ruling::Unlisted; 2]
    }
}

/// Other programs speak Claude's protocol without having its modes or its list of read-only commands.
fn spares_readers(request: &Request) -> bool {
    request.payload["permission_mode"].is_string()
}

impl Host for Claude {
    fn objection(&self, step: &Step) -> Option<Objection> {
        let result = step.rewritten.as_ref().map(|call| self.rules.judge_text(&call.to_string()));
        match self.rules.judge(&step.command) {
            _ if result == Some(Ruling::Deny) => Some(Objection::Denies),
            Ruling::Deny => Some(Objection::Denies),
            Ruling::Ask => Some(Objection::Asks),
            Ruling::Allow | Ruling::Unlisted => None,
        }
    }

    fn permit<'a>(&self, request: &Request, plan: &'a Rewrite) -> Permit<'a> {
        let tolerated = |step: &Step| self.tolerates(request, step);
        let prompts = |step: &Step| tolerated(step) && self.prompts_both_ways(request, step);
        let allows_all = request.payload["permission_mode"] == "bypassPermissions"
            || self.allow_rules_hold && self.rules.judge_text(UNNAMED) == Ruling::Allow;
        let leaves_sandbox = request.payload["tool_input"]["dangerouslyDisableSandbox"] == true;
        if allows_all || plan.steps.iter().any(prompts) {
            Permit::those(plan, tolerated)
        } else if !leaves_sandbox
            && plan.steps.iter().all(|step| step.prefix.is_none() || tolerated(step))
            && read_only::holds_throughout(request, plan, |step, folder| {
                self.runs_unasked(request, step, folder)
            })
        {
            Permit::All { approve: true }
        } else {
            Permit::NONE
        }
    }

    fn has_unread_rules(&self) -> bool {
        !self.rules.problems.is_empty()
    }

    fn can_prompt(&self) -> bool {
        true
    }
}
