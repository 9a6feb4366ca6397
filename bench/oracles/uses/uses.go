//go:build ignore

// Prints what go/parser finds in the files on standard input, with the packages that `go list` places.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	input, _ := io.ReadAll(os.Stdin)
	listed, err := exec.Command("go", "list", "-e", "-find", "-f", "{{.ImportPath}} {{.Dir}}", "./...").Output()
	if err != nil {
		panic(err)
	}
	top, _ := os.Getwd()
	folders := map[string]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(listed)), "\n") {
		name, folder, _ := strings.Cut(line, " ")
		folders[name], _ = filepath.Rel(top, folder)
	}
	for _, path := range strings.Split(string(input), "\n") {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			continue
		}
		fmt.Printf("read\t%s\n", path)
		for _, spec := range file.Imports {
			if folder, ok := folders[strings.Trim(spec.Path.Value, `"`)]; ok {
				fmt.Printf("needs\t%s\t%s/-\n", path, folder)
			}
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				fmt.Printf("names\t%s\t%s\n", path, node.Sel.Name)
			case *ast.Ident:
				if node.Obj == nil || node.Obj.Kind == ast.Fun && node.Obj.Pos() != node.Pos() {
					fmt.Printf("names\t%s\t%s\n", path, node.Name)
				}
			case *ast.CallExpr:
				if member, ok := node.Fun.(*ast.SelectorExpr); ok {
					fmt.Printf("calls\t%s\t%s\n", path, member.Sel.Name)
				} else if name, ok := node.Fun.(*ast.Ident); ok {
					isFunction := name.Obj == nil || name.Obj.Kind == ast.Fun
					fmt.Printf("%s\t%s\t%s\n", map[bool]string{true: "calls", false: "names"}[isFunction], path, name.Name)
				}
			}
			return true
		})
	}
}
