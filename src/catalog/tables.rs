//! What rules must know of the tools that people guard, whether or not rtk compacts them.
//! It outranks the catalog, whose `[synonyms]` need not repeat it.
//!
//! Options are separated by spaces. `a|b` are synonyms, a final `=` takes a value, a final `?` takes one
//! only when attached, and `a>b+c` stands for the options `b` and `c`.

/// Tool, subcommand (empty for all), options.
pub const OPTIONS: &[(&str, &str, &str)] = &[
    (
        "git",
        "",
        "-C= -c= --git-dir= --work-tree= --namespace= --config-env= --attr-source= --super-prefix= \
        --shallow-file= -p|--paginate -P|--no-pager",
    ),
    (
        "git",
        "push",
        "-f|--force -d|--delete -n|--dry-run -u|--set-upstream -q|--quiet -v|--verbose \
        -o|--push-option= --repo= --receive-pack|--exec= --recurse-submodules= --mirror>--mirror+--force \
        --all|--branches --tags --follow-tags --prune --no-verify --atomic --force-with-lease --force-if-includes",
    ),
    (
        "git",
        "commit",
        "-m|--message= -F|--file= -C|--reuse-message= -c|--reedit-message= -t|--template= --author= \
        --date= --fixup= --squash= --trailer= --cleanup= -a|--all -n|--no-verify -s|--signoff -S|--gpg-sign? \
        -u|--untracked-files? -e|--edit -q|--quiet -v|--verbose -p|--patch --amend --allow-empty",
    ),
    (
        "git",
        "add",
        "-A|--all|--no-ignore-removal -f|--force -u|--update -p|--patch -n|--dry-run -i|--interactive",
    ),
    (
        "git",
        "branch",
        "-d|--delete -f|--force -m|--move -c|--copy -D>--delete+--force -M>--move+--force \
        -C>--copy+--force -r|--remotes -a|--all -l|--list -u|--set-upstream-to= --format= --sort=",
    ),
    ("git", "checkout", "-f|--force -b= -B= -p|--patch -m|--merge -q|--quiet --orphan="),
    ("git", "switch", "-f|--force|--discard-changes -c|--create= -C|--force-create= -d|--detach"),
    ("git", "restore", "-s|--source= -S|--staged -W|--worktree -p|--patch"),
    ("git", "clean", "-f|--force -n|--dry-run -q|--quiet -i|--interactive -e|--exclude= -d -x -X"),
    ("git", "reset", "--hard --soft --mixed --merge --keep -q|--quiet -p|--patch"),
    (
        "git",
        "rebase",
        "-i|--interactive -x|--exec= -s|--strategy= -X|--strategy-option= --onto= -f|--force-rebase",
    ),
    ("git", "merge", "-m= -F|--file= -s|--strategy= -X|--strategy-option= --no-verify"),
    (
        "git",
        "tag",
        "-d|--delete -f|--force -a|--annotate -l|--list -m|--message= -F|--file= -u|--local-user=",
    ),
    ("git", "stash", "-m|--message= -u|--include-untracked -a|--all -k|--keep-index -q|--quiet"),
    ("git", "rm", "-f|--force -r -n|--dry-run -q|--quiet --cached"),
    ("git", "pull", "-r|--rebase -f|--force -p|--prune -s|--strategy= -X|--strategy-option="),
    ("git", "fetch", "-f|--force -p|--prune -t|--tags"),
    ("git", "config", "-f|--file= -l|--list -e|--edit --global --system --local"),
    ("git", "worktree", "-f|--force -b= -B="),
    ("git", "log", "--grep= --author= -S= -G= -n|--max-count= -p|-u|--patch --all"),
    ("git", "grep", "-e= -f= -i|--ignore-case"),
    ("rm", "", "-r|-R|--recursive -f|--force -d|--dir -v|--verbose -i -I --no-preserve-root"),
    (
        "cp",
        "",
        "-r|-R|--recursive -a|--archive>--archive+--recursive -f|--force -t|--target-directory= -S|--suffix=",
    ),
    ("mv", "", "-f|--force -n|--no-clobber -t|--target-directory= -S|--suffix="),
    ("ln", "", "-s|--symbolic -f|--force -t|--target-directory="),
    ("chmod", "", "-R|--recursive -f|--silent|--quiet -v|--verbose"),
    ("chown", "", "-R|--recursive -f|--silent|--quiet -v|--verbose"),
    ("chgrp", "", "-R|--recursive -f|--silent|--quiet -v|--verbose"),
    ("sed", "", "-i|--in-place? -e|--expression= -f|--file= -n|--quiet|--silent -E|-r|--regexp-extended"),
    (
        "grep",
        "",
        "-r|--recursive -R|--dereference-recursive>-R+--recursive -e|--regexp= -f|--file= -i|--ignore-case",
    ),
    ("find", "", "-name= -iname= -path= -ipath= -regex= -type= -newer= -printf= -perm="),
    (
        "make",
        "",
        "-C|--directory= -f|--file|--makefile= -n|--dry-run|--just-print -B|--always-make -j|--jobs?",
    ),
    (
        "rsync",
        "",
        "-a|--archive>--archive+--recursive -r|--recursive -n|--dry-run -e|--rsh= --delete \
        --del|--delete-during|--delete-before|--delete-after|--delete-delay>--del+--delete --exclude= --include=",
    ),
    (
        "curl",
        "",
        "-X|--request= -d|--data= -H|--header= -o|--output= -u|--user= -T|--upload-file= -F|--form= \
        -A|--user-agent= -w|--write-out= -k|--insecure -L|--location -s|--silent -f|--fail -O|--remote-name",
    ),
    ("python", "", "-m= -c= -W= -X= -u -B -E -I -O -s -S"),
    (
        "pip",
        "",
        "--python= --proxy= --log= --cache-dir= --timeout= --retries= --cert= -q|--quiet -v|--verbose \
        -U|--upgrade -r|--requirement= -e|--editable= -c|--constraint= -t|--target= -i|--index-url= -y|--yes --user",
    ),
    (
        "npm",
        "",
        "-g|--global -f|--force -w|--workspace= -C|--prefix= --registry= --tag= --access= --otp= --loglevel= \
        --userconfig= --cache= -L|--location= -s|--silent -D|--save-dev -E|--save-exact -y|--yes --dry-run",
    ),
    ("pnpm", "", "-g|--global -C|--dir= -F|--filter= -r|--recursive -D|--save-dev -w|--workspace-root"),
    ("yarn", "", "--cwd= -D|--dev"),
    (
        "cargo",
        "",
        "-C= -Z= --config= --color= --manifest-path= -p|--package= -F|--features= -j|--jobs= \
        -q|--quiet -v|--verbose -r|--release -f|--force -n|--dry-run --locked --offline --frozen",
    ),
    ("docker", "", "-H|--host= --context= --config= --log-level= -D|--debug"),
    ("docker", "rm", "-f|--force -v|--volumes"),
    ("docker", "rmi", "-f|--force"),
    (
        "docker",
        "run",
        "-v|--volume= -e|--env= -p|--publish= -u|--user= -w|--workdir= --network|--net= --name= \
        -d|--detach -i|--interactive -t|--tty --rm --privileged",
    ),
    ("docker", "system", "-a|--all -f|--force"),
    ("docker", "image", "-a|--all -f|--force"),
    ("docker", "volume", "-a|--all -f|--force"),
    (
        "docker",
        "compose",
        "-f|--file= -p|--project-name= --profile= --env-file= --project-directory= -v|--volumes",
    ),
    (
        "kubectl",
        "",
        "-n|--namespace= --context= --cluster= --user= --kubeconfig= -s|--server= --token= --as= \
        -o|--output= -l|--selector= -A|--all-namespaces --all --force",
    ),
    ("kubectl", "apply", "-f|--filename= -k|--kustomize="),
    ("kubectl", "delete", "-f|--filename= -k|--kustomize="),
    ("helm", "", "-n|--namespace= --kube-context= --kubeconfig= -f|--values= --set="),
    ("gh", "", "-R|--repo= --title= --body="),
    ("gh", "api", "-X|--method= -f|--raw-field= -F|--field= -H|--header="),
    ("aws", "", "--profile= --region= --output= --endpoint-url= --query="),
    ("terraform", "", "-chdir= -var= -var-file= -target= -auto-approve -destroy"),
    ("tofu", "", "-chdir= -var= -var-file= -target= -auto-approve -destroy"),
];

/// Tool, other spellings of a subcommand, and the subcommand.
pub const ALIASES: &[(&str, &str, &str)] = &[
    ("git", "stage", "add"),
    ("git", "remote rm", "remote remove"),
    ("npm", "i|in|ins|inst|insta|instal|add|isntall", "install"),
    ("npm", "un|unlink|remove|rm|r", "uninstall"),
    ("npm", "pu|pub|publ|publi|publis", "publish"),
    ("npm", "unp|unpu|unpub|unpubl|unpubli|unpublis", "unpublish"),
    ("npm", "run-script|rum|urn", "run"),
    ("npm", "t|tst|run test", "test"),
    ("npm", "up|upgrade|udpate", "update"),
    ("npm", "x", "exec"),
    ("pnpm", "i", "install"),
    ("pnpm", "rm|un|uninstall", "remove"),
    ("bun", "i", "install"),
    ("cargo", "b", "build"),
    ("cargo", "c", "check"),
    ("cargo", "d", "doc"),
    ("cargo", "r", "run"),
    ("cargo", "t", "test"),
    ("cargo", "rm", "remove"),
    ("docker", "container rm|container remove", "rm"),
    ("docker", "image rm|image remove", "rmi"),
    ("docker", "container run", "run"),
    ("docker", "container exec", "exec"),
    ("docker", "container kill", "kill"),
    ("docker", "container stop", "stop"),
    ("docker", "image push", "push"),
    ("docker", "image pull", "pull"),
    ("docker", "image build|buildx build", "build"),
    ("docker", "volume remove", "volume rm"),
    ("kubectl", "delete ns|delete namespaces", "delete namespace"),
    ("kubectl", "delete po|delete pods", "delete pod"),
    ("kubectl", "delete deploy|delete deployments", "delete deployment"),
    ("kubectl", "get secrets", "get secret"),
    ("helm", "delete|del|un", "uninstall"),
];

/// Tools and their subcommands that have subcommands of their own; `*` is all.
pub const GROUPS: &[(&str, &str)] = &[
    ("git", "stash remote worktree submodule reflog notes bisect lfs"),
    ("docker", "system image container volume network compose buildx builder context"),
    ("podman", "system image container volume network compose pod machine"),
    ("kubectl", "config rollout"),
    ("terraform", "state workspace"),
    ("tofu", "state workspace"),
    ("npm", "run cache config token owner"),
    ("pnpm", "run"),
    ("yarn", "run npm"),
    ("uv", "pip tool cache python"),
    ("go", "mod work"),
    ("gh", "*"),
    ("glab", "*"),
    ("aws", "*"),
    ("az", "*"),
    ("gcloud", "*"),
];

/// Tools whose operands are files or targets, in any order.
pub const WITHOUT_SUBCOMMANDS: &str = "rm rmdir cp mv ln chmod chown chgrp cat head tail less tee touch mkdir ls \
    dd shred truncate sed awk grep rg find tar rsync scp ssh curl wget kill pkill killall make ninja mvn gradle \
    rake psql mysql sqlite3 pytest echo";

/// Tools whose first operand is always a subcommand, never a file or a script.
pub const SUBCOMMAND_FIRST: &str =
    "apt aws az brew cargo docker gcloud gh git go helm kubectl npm pip podman systemctl terraform tofu";

/// Tools whose long options have one dash, and which bundle no letters.
pub const SINGLE_DASH: &str =
    "terraform tofu terragrunt packer vault consul nomad go find java openssl xcodebuild";

/// Tools that take no abbreviation of a long option.
pub const WITHOUT_ABBREVIATIONS: &str = "docker podman kubectl helm gh glab cargo uv rg node";

/// Git ignores an alias with one of these names, so none needs looking up.
pub const GIT_COMMANDS: &str = "status diff log show add commit push pull fetch rev-parse branch checkout switch \
    restore config ls-files stash merge rebase reset remote tag grep blame clone init clean rm mv apply am \
    cherry-pick revert describe cat-file rev-list merge-base for-each-ref symbolic-ref show-ref ls-tree \
    ls-remote worktree submodule reflog bisect notes shortlog diff-tree diff-index diff-files update-index \
    update-ref write-tree read-tree commit-tree hash-object check-ignore check-attr format-patch archive gc \
    fsck help version var";

/// Words that are taken for a subcommand even after an option that rtk does not know.
pub const COMMON_SUBCOMMANDS: &str =
    "run exec help install test build get list show describe logs plan view search";

pub fn lists(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}
