package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^(?:<!-- needs ([^>]*) -->\n)?```console\n(.*?)^```")
	// A command goes on after a line that ends in a backslash, and on lines that start with "> ".
	commandAndOutput = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*\n(?:> .*\n)*)((?:(?:[^$\n].*)?\n)*)`)
)

func manualPages() []string {
	return slices.Concat(
		[]string{testkit.Path("README.md")},
		testkit.Must(filepath.Glob(testkit.Path("docs", "*.md"))),
		testkit.Must(filepath.Glob(testkit.Path("docs", "guides", "*.md"))))
}

// TestDocs runs the console blocks of each page, in order, in a folder that holds a copy of
// examples/. In the output, "..." stands for any text. "$ echo $?" shows the last exit code, and a
// command must succeed unless that follows it. "<!-- needs PROGRAM... -->" above a block guards it;
// "torch" there makes a python3 that ends a command the one that has PyTorch.
func TestDocs(t *testing.T) {
	for _, page := range manualPages() {
		t.Run(strings.TrimPrefix(page, testkit.Path()+"/"), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(testkit.Path("examples"))); err != nil {
				t.Fatal(err)
			}
			for _, block := range consoleBlock.FindAllStringSubmatch(string(testkit.Must(os.ReadFile(page))), -1) {
				for _, program := range strings.Fields(block[1]) {
					if program == "torch" {
						block[2] = strings.ReplaceAll(block[2], " python3\n", " "+testkit.NeedTorch(t)+"\n")
					} else {
						testkit.Need(t, program)
					}
				}
				runConsole(t, dir, block[2])
			}
		})
	}
}

func runConsole(t *testing.T, dir, block string) {
	steps := commandAndOutput.FindAllStringSubmatch(block, -1)
	for i, step := range steps {
		if step[1] == "echo $?\n" {
			continue
		}
		cmd := exec.CommandContext(t.Context(), "bash", "-c", strings.ReplaceAll(step[1], "\n> ", "\n"))
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "PYTHONPATH="+testkit.Path("python"))
		output, err := cmd.CombinedOutput()
		wantCode := 0
		if i+1 < len(steps) && steps[i+1][1] == "echo $?\n" {
			wantCode = int(steps[i+1][2][0] - '0')
		}
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(step[2])), `\.\.\.`, ".*")
		if codeOf(err) != wantCode || !regexp.MustCompile(`(?s)^\s*`+pattern+`\s*$`).Match(output) {
			t.Fatalf("$ %sexits %d with:\n%s\nwant %d with:\n%s", step[1], codeOf(err), output, wantCode, step[2])
		}
	}
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range manualPages() {
		for _, found := range link.FindAllStringSubmatch(string(testkit.Must(os.ReadFile(page))), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			if _, err := os.Stat(target); err != nil || found[2] != "" && !slices.Contains(anchorsOf(target), found[2]) {
				t.Errorf("%s: the link %s leads nowhere", page, found[0])
			}
		}
	}
}

func anchorsOf(page string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for line := range strings.Lines(string(testkit.Must(os.ReadFile(page)))) {
		if strings.HasPrefix(line, "#") {
			title := strings.TrimSpace(punctuation.ReplaceAllString(strings.ToLower(line), ""))
			anchors = append(anchors, strings.ReplaceAll(title, " ", "-"))
		}
	}
	return anchors
}
