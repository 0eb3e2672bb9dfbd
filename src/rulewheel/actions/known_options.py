"""What common programs' options mean. Those of any other program are read by their shape."""

# By program and subcommand. `|` joins an option's spellings, and `=` says that it takes a value.
# `PROGRAM *` is for the subcommands that are not listed, and the program's own options end there.
_PYTHON_TOOL = "-q|--quiet -v|--verbose -C|--directory= --project= -p|--python="
_NODE = (
    "-g|--global -D|--save-dev|--dev -E|--save-exact|--exact -s|--silent -y|--yes -f|--force "
    "-r|--recursive -C|--dir|--prefix|--cwd= -F|--filter= -p|--package="
)
_COPY = "-r|-R|--recursive -f|--force -t|--target-directory= -S|--suffix="
_SEARCH = (
    "-r|-R|--recursive -i|--ignore-case -e|--regexp= -f|--file= -m|--max-count= -A= -B= -C= "
    "-g|--glob= -t|--type= --include= --exclude= --exclude-dir="
)
_PULL_REQUEST = (
    "-t|--title= -b|--body= -F|--body-file= -B|--base= -H|--head= -d|--draft -f|--fill -R|--repo= "
    "-l|--label= -a|--assignee= -r|--reviewer= -m|--milestone= -p|--project= -T|--template="
)
OPTIONS = {
    "git": "-C= -c= --git-dir= --work-tree= --namespace= -P|--no-pager -p|--paginate "
    "--no-optional-locks --literal-pathspecs --bare",
    "git *": "-q|--quiet -f|--force -m|--message=",
    "git add": "-A|--all -u|--update -f|--force -p|--patch -n|--dry-run -N|--intent-to-add",
    "git branch": "-d|--delete -D -f|--force -m|--move -M -a|--all -r|--remotes -l|--list",
    "git checkout": "-b= -B= --orphan= -f|--force -q|--quiet -t|--track",
    "git clean": "-f|--force -d -x -X -n|--dry-run -e|--exclude=",
    "git commit": "-m|--message= -F|--file= -a|--all -n|--no-verify -s|--signoff -S|--gpg-sign "
    "-C|--reuse-message= -c|--reedit-message= -t|--template= --trailer= --author= --date= "
    "--fixup= --squash= --cleanup= --amend --no-edit --allow-empty -q|--quiet -o|--only",
    "git merge": "-m|--message= -F|--file= -s|--strategy= -X|--strategy-option=",
    "git pull": "-r|--rebase -f|--force -q|--quiet",
    "git push": "-f|--force -u|--set-upstream -d|--delete -n|--dry-run -o|--push-option= "
    "-q|--quiet --force-with-lease --no-verify --tags --all",
    "git rebase": "-i|--interactive --onto= -x|--exec=",
    "git restore": "-S|--staged -W|--worktree -s|--source=",
    "git stash": "-m|--message= -u|--include-untracked",
    "git switch": "-c|--create= -C|--force-create= --orphan= -f|--force -d|--detach",
    "git worktree": "-b= -B= -f|--force",
    "gh": "-R|--repo=",
    "gh pr": "-R|--repo=",
    "gh pr create": _PULL_REQUEST,
    "gh pr edit": _PULL_REQUEST,
    "gh pr merge": "-s|--squash -m|--merge -r|--rebase -d|--delete-branch -t|--subject= -b|--body=",
    "cargo": "-p|--package= -r|--release -q|--quiet -F|--features= -j|--jobs= --workspace|--all "
    "--manifest-path= --target= --profile= --precise= --bin= --test= -Z=",
    "docker": "-H|--host= --context= -f|--force|--file -a|--all -d|--detach -v|--volume|--volumes",
    "kubectl": "-n|--namespace= --context= -f|--filename= -A|--all-namespaces -o|--output=",
    "make": "-C|--directory= -f|--file= -j|--jobs -n|--dry-run -s|--silent",
    "pip": "-r|--requirement= -e|--editable= -U|--upgrade -c|--constraint= -i|--index-url= "
    "-t|--target= -y|--yes -q|--quiet",
    "pytest": "-k= -m= -n|--numprocesses= -p= -c= -o= -W= -x|--exitfirst -q|--quiet -v|--verbose "
    "--co|--collect-only",
    "python": "-m= -c= -W= -X=",
    "node": "-e|--eval= -p|--print= -r|--require= --import=",
    "uv": f"{_PYTHON_TOOL} --with= --from= --extra= --group= --package= --env-file=",
    "uvx": "-p|--python= --with= --from=",
    "conda": "-n|--name= -p|--prefix=",
    **dict.fromkeys(("poetry", "pdm", "hatch", "pipenv", "pipx"), f"{_PYTHON_TOOL} --spec="),
    **dict.fromkeys(("npm", "npx"), f"{_NODE} -w|--workspace="),
    **dict.fromkeys(("pnpm", "yarn", "bun", "bunx"), _NODE),
    **dict.fromkeys(("sh", "bash", "zsh", "dash"), "-o= -O= --rcfile="),
    **dict.fromkeys(("cp", "mv", "ln"), _COPY),
    **dict.fromkeys(("grep", "egrep", "rg"), _SEARCH),
    **dict.fromkeys(("head", "tail"), "-n|--lines= -c|--bytes="),
    "awk": "-F= -v= -f=",
    "curl": "-o|--output= -X|--request= -H|--header= -d|--data= -u|--user= -k|--insecure",
    "install": "-m|--mode= -o|--owner= -g|--group= -t|--target-directory=",
    "perl": "-e|-E= -I= -M=",
    "rm": "-r|-R|--recursive -f|--force",
    "sed": "-i|--in-place -e|--expression= -f|--file= -E|-r|--regexp-extended -n|--quiet",
    "tee": "-a|--append",
    "touch": "-d|--date= -r|--reference= -t=",
    "truncate": "-s|--size= -r|--reference=",
    "wget": "-O|--output-document=",
}
# `-race` is one option of these, and not four.
ONE_DASH = frozenset(
    "dotnet ffmpeg find go gofmt goimports gradle gradlew java javac mvn mvnw swift terraform "
    "tofu xcodebuild".split()
)
# These take their tasks or files in any order, where others take a subcommand first.
ANY_ORDER = frozenset(
    "ant cat chmod chown cp gradle gradlew invoke just kill killall make mage mv mvn mvnw ninja "
    "pkill rails rake rm sbt task touch turbo".split()
)
# A package manager's own commands. Any other word names a script, as if after `run`.
MANAGERS_OWN = frozenset(
    "add audit bin cache ci config create dedupe dlx env exec fetch import info init install link "
    "list login ls outdated pack patch pm prune publish rebuild remove root run set setup store "
    "uninstall unlink up update upgrade version view why workspace workspaces x".split()
)
MANAGERS_ALIASES = {
    "i": "install",
    "run-script": "run",
    "t": "test",
    **dict.fromkeys(("rm", "un", "uninstall"), "remove"),
}
# Their arguments are a file's text, or another command's input. A history keeps none of them.
TAKE_TEXT = ("awk", "echo", "perl", "printf", "sed")
