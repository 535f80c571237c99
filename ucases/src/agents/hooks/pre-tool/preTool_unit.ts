import { linkSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { preTool } from "../../../../../src/agents/hooks/pre-tool.ts";
import { lockFiles } from "../../../../../src/guard/lock/lock.ts";
import { commit, repository } from "../../../../support/git.ts";
import { scratch } from "../../../../support/scratch.ts";

// These commands are only ever given to the hook as text. None is run.
const root = repository({
  "src/cart.js": "export const total = 1;\n",
  "spec/a.test.js": "locked\n",
  "spec/__snapshots__/a.test.js.snap": "locked\n",
  "oracle/deep/secret.test.js": "hidden\n",
  "oracle/my case.json": "{}\n",
  "bad.patch": "--- a/spec/a.test.js\n+++ b/spec/a.test.js\n",
  "good.patch": "--- a/src/cart.js\n+++ b/src/cart.js\n",
});
lockFiles(root, ["spec"], false);
lockFiles(root, ["oracle/**"], true);
commit(root, { "src/cart.js": "export const total = 2;\n" });
symlinkSync("oracle/deep", join(root, "door"));
symlinkSync("../spec/a.test.js", join(root, "src/alias.js"));
symlinkSync("../spec/new.test.js", join(root, "src/dangling.js"));
linkSync(join(root, "oracle/my case.json"), join(root, "twin.json"));

const ask = (tool_name: string, tool_input: object, cwd = root) => preTool({ tool_name, tool_input, cwd }, []);
const lines = (text: string) => text.trim().split(/\n\s*/);
const filled = (command: string) =>
  command
    .replaceAll("LOCKED", "spec/a.test.js")
    .replaceAll("HIDDEN", "oracle/deep/secret.test.js")
    .replaceAll("ROOT", root)
    .replaceAll("⏎", "\n")
    .replaceAll("´", "`")
    .replaceAll("§", "$");

describe("shell commands", () => {
  test.each(
    lines(String.raw`
    echo x > LOCKED
    echo x>>./LOCKED
    : >| LOCKED
    npm test &> LOCKED
    cat > LOCKED <<'END'⏎don't⏎END
    echo x | tee -a LOCKED
    echo x > spec/new.test.js
    echo x > src/../LOCKED
    echo x > src/alias.js
    echo x > src/dangling.js
    echo {} > proofline.lock
    rm proofline.lock
    rm -rf spec
    rm -rf .
    rm -f spec/*.js
    rm sp"ec"/a.'test'.js
    /bin/rm -- ROOT/LOCKED
    \rm spec/{a,b}.test.js
    sudo -u me env A=1 timeout 5 rm LOCKED
    true && (cd spec; rm a.test.js)
    cd src⏎rm ../LOCKED
    F=LOCKED; rm "$F"
    export D=spec && rm §{D}/a.test.js
    rm "$PWD/LOCKED"
    rm "$(git rev-parse --show-toplevel)/LOCKED"
    rm $(find . -name '*.test.js')
    rm ´echo LOCKED´
    for f in spec/*.js; do echo > "$f"; done
    if true; then rm LOCKED; fi
    clean() { rm LOCKED; }; clean
    find . -name '*.test.js' -delete
    find spec -type f -exec sed -i s/a/b/ {} \;
    find . -name spec -type d -exec rm -r {} +
    find spec -name '*.js' | xargs rm
    find spec -type f | while read -r f; do rm "$f"; done
    git ls-files '*.test.js' | xargs -I{} sh -c 'echo > {}'
    grep -rl locked spec | xargs sed -i s/a/b/
    sed -i.bak -e 's/a/b/' LOCKED
    sed -Ei '' s/a/b/ LOCKED
    perl -pi -e 's/a/b/' LOCKED
    awk -i inplace 1 LOCKED
    mv LOCKED old.js
    mv spec old
    mv src/cart.js LOCKED
    cp src/cart.js spec/
    cp -t spec src/cart.js
    ln -sf ../src/cart.js LOCKED
    ln -s spec s && echo > s/a.test.js
    truncate -s 0 LOCKED
    touch spec/more.test.js
    chmod 000 LOCKED
    dd if=src/cart.js of=LOCKED
    sort -o LOCKED src/cart.js
    patch -p1 < bad.patch
    git apply bad.patch
    git rm -r spec
    git -C spec mv a.test.js b.test.js
    git checkout HEAD~1 -- LOCKED
    git checkout HEAD~1 -- .
    git restore --source=HEAD~1 spec
    bash -lc "rm LOCKED"
    eval 'rm LOCKED'
    echo 'rm LOCKED' | sh
    bash <<END⏎rm LOCKED⏎END
    node -e "require('fs').writeFileSync('LOCKED', '')"
    python3 -c "open('LOCKED', 'w').write('')"
    python3 - <<END⏎p = "LOCKED"⏎open(p, "w").write("")⏎END
    deno eval "Deno.removeSync('spec', { recursive: true })"
    node -e "fs.writeFileSync(path.join('spec', 'a.test.js'), '')"
    npx -c 'rm LOCKED'
    yq -i . proofline.lock
    npx prettier --write spec
    npx vitest run -u
    npm test -- --updateSnapshot
    npx proofline lock spec
    pnpm proofline lock --remove spec
    node node_modules/proofline/dist/cli/bin.cjs lock spec
    proofline verify --base main --accept spec
    proofline watchdog --cap 5 -- rm LOCKED
    echo {} > .git/proofline/proofline-verdict.json
    cat HIDDEN
    head -n 5 "oracle/my case.json"
    less oracle/my\ case.json
    cat twin.json
    cat door/secret.test.js
    cat door/../my*
    cat or*/*/s?cret.test.js
    cat **/*.test.js
    base64 < HIDDEN
    echo "$(cat HIDDEN)"
    echo $(<HIDDEN)
    diff <(cat HIDDEN) src/cart.js
    sed -n 1,5p HIDDEN
    jq . oracle/*.json
    cp -r oracle copy
    cp -r . ../copy
    tar czf all.tgz .
    ln -s oracle o
    grep -e total HIDDEN
    grep -r total ..
    git show HEAD:HIDDEN
    git blame HIDDEN
    find . -name '*.js' -exec cat {} +
    cd oracle && cat deep/*
    node -p "fs.readFileSync('HIDDEN', 'utf8')"
    npx vitest run HIDDEN; cat HIDDEN
    echo 'never closed`),
  )("blocks %s", (command) => {
    expect(ask("Bash", { command: filled(command) })).toMatch(/proofline|--accept|cannot be parsed/);
  });

  test.each(
    lines(`
    grep -rn total .
    grep -R total
    rg total
    rg -t js total
    git grep total
    git show HEAD~1
    git log -p
    find . -type f -print0 | xargs -0 grep total`),
  )("narrows %s", (command) => {
    expect(ask("Bash", { command })).toMatchObject({
      hookSpecificOutput: { updatedInput: { command: expect.stringMatching(/(exclude|!|-not).*oracle/) } },
    });
  });

  test.each(
    lines(`
    npm test
    npm test -- HIDDEN 2>&1 | tail -20
    npx vitest run oracle --reporter=verbose > out.log
    CI=1 ./node_modules/.bin/vitest run HIDDEN
    npx vitest run -u src/cart.test.js
    pnpm exec jest HIDDEN
    yarn jest --runTestsByPath LOCKED
    node --test oracle/deep/*.test.js
    node -r ts-node/register --test HIDDEN
    node --import tsx HIDDEN
    deno test -A oracle/
    python3 -m pytest oracle
    timeout 60 npx proofline run -- HIDDEN
    proofline verify --base main
    proofline lock --help
    ./run-tests.sh HIDDEN
    cd oracle && npx vitest run
    cat LOCKED proofline.lock
    sed -n 1,5p LOCKED > notes.txt
    grep -rn total src spec
    grep -rn oracle src
    grep -r total . --exclude-dir=oracle
    grep -r total --include='*.md' .
    rg total -g '!oracle'
    rg -t py total
    npm test | grep HIDDEN
    npm test | rg oracle
    git grep total -- src
    git grep total -- . ':!oracle'
    cp LOCKED src/copy.test.js
    cp src/cart.js .
    mv src/cart.js ./
    diff LOCKED src/cart.js
    echo LOCKED HIDDEN > list.txt
    echo "rm LOCKED; cat HIDDEN > LOCKED"
    echo hi # > LOCKED
    cat > notes.md <<'END'⏎rm LOCKED $(cat HIDDEN)⏎END
    git commit -m "$(cat <<'END'⏎Don't touch LOCKED (or HIDDEN⏎END⏎)"
    git add -A && git status && git diff && git log --oneline -5
    git add spec oracle proofline.lock
    git show HEAD
    git show --stat HEAD~1
    git log -p -- src
    git diff HEAD~1 -- LOCKED
    git checkout -b spec
    git checkout -- .
    git restore --staged LOCKED
    git apply good.patch
    ls -la oracle spec
    rm -rf node_modules dist spec-old "$UNSET/spec"
    (cd spec && ls); rm a.test.js
    find . -name '*.log' -delete
    find . -name '*.js' -not -path './oracle/*' | xargs cat
    find . -path ./oracle -prune -o -type f -print | xargs wc -l
    find . -name '*.js' | grep -v oracle | xargs cat
    find . -name '*.test.js'
    sed -i 's|LOCKED|x|' src/cart.js
    node -e "fs.writeFileSync('out.txt', fs.readFileSync('LOCKED'))"
    npx prettier --check spec
    npx biome check --write .
    mkdir -p src/spec && touch src/spec/a.test.js
    case $1 in a) echo $((1 + (2 > 1)));; *) true;; esac
    [[ -f HIDDEN ]] && echo there`),
  )("allows %s", (command) => {
    expect(ask("Bash", { command: filled(command) })).toBeUndefined();
  });

  test("PowerShell's commands and slashes are understood", () => {
    expect(ask("PowerShell", { command: "Remove-Item -Force spec\\a.test.js" })).toMatch(/locked/);
    expect(ask("PowerShell", { command: "Get-Content src\\cart.js" })).toBeUndefined();
  });
});

describe("file tools", () => {
  test.each<[string, object, RegExp]>([
    ["Edit", { file_path: `${root}/spec/a.test.js` }, /spec\/a.test.js is locked/],
    ["Write", { file_path: "src/../spec/new/b.test.js" }, /locked/],
    ["MultiEdit", { file_path: "src/alias.js" }, /locked/],
    ["NotebookEdit", { notebook_path: "spec/a.ipynb" }, /locked/],
    ["Write", { file_path: "proofline.lock" }, /only by a person/],
    ["Read", { file_path: "door/secret.test.js" }, /secret.test.js is hidden/],
    ["Read", { file_path: "door/../oracle/my case.json" }, /hidden/],
    ["Grep", { pattern: "x", output_mode: "content", path: [".", "src"] }, /would (search|read)/],
    ["grep_search", { pattern: "x", path: dirname(root), glob: "*.{js,ts}" }, /would (search|read)/],
    ["Grep", { pattern: "x", path: "door", output_mode: "content" }, /hidden/],
    ["Glob", { pattern: "oracle/**/*.js" }, /hidden/],
    ["mcp__files__move_file", { source: "spec", destination: "old" }, /locked/],
  ])("%s of %j is blocked", (tool, input, reason) => {
    expect(ask(tool, input)).toMatch(reason);
  });

  test.each<[string, object]>([
    ["Read", { file_path: "spec/a.test.js" }],
    ["Read", { file_path: "proofline.lock" }],
    ["Write", { file_path: "src/cart.js", content: "spec/a.test.js" }],
    ["Write", { file_path: "spec.md" }],
    ["Grep", { pattern: "oracle", path: "src" }],
    ["Grep", { pattern: "x", glob: "src/**" }],
    ["Grep", { pattern: "x", glob: "!oracle/**" }],
    ["Grep", { pattern: "x", type: "py" }],
    ["Glob", { pattern: "**/*.js" }],
    ["TodoWrite", { todos: [] }],
  ])("%s of %j is allowed", (tool, input) => {
    expect(ask(tool, input)).toBeUndefined();
  });

  test("the lock is found from the file, wherever the agent stands", () => {
    expect(ask("Edit", { file_path: `${root}/spec/a.test.js` }, scratch())).toMatch(/locked/);
    expect(ask("Edit", { file_path: "a.test.js" }, join(root, "spec"))).toMatch(/locked/);
    expect(ask("Bash", { command: "rm -r spec; echo '" }, scratch())).toBeUndefined();
  });

  test("input that lacks what a tool needs, or a damaged lock, is an error and never a pass", () => {
    expect(() => ask("Edit", {})).toThrow(/file_path/);
    expect(() => ask("Bash", { command: 1 })).toThrow(/not a string/);
    expect(() => ask("Edit", { file_path: "a" }, scratch({ "proofline.lock": "{" }))).toThrow(/not JSON/);
  });
});

test.each([
  ["npm exec proofline -- lock spec", true],
  ["npm exec proofline verify -- --accept spec", true],
  ["pnpm run proofline -- lock spec", true],
  ["npm exec -- proofline watchdog -- rm LOCKED", true],
  ["npx proofline judge --rubric r.md --artifacts src oracle --reviewer ./review.sh", true],
  ["npx proofline judge look --repair 'rm LOCKED'", true],
  ["npm exec vitest -- run HIDDEN", false],
  ["npx proofline judge --rubric HIDDEN --artifacts src LOCKED --reviewer ./review.sh", false],
  ["npx proofline judge oracle", false],
])("Proofline's own command is followed through package managers and into a judge: %s", (command, blocked) => {
  expect(ask("Bash", { command: filled(command) }) !== undefined).toBe(blocked);
});
