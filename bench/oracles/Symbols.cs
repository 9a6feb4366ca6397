// Prints what Roslyn makes of the files on standard input, in the form that compilers.ts reads.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var options = new CSharpParseOptions(LanguageVersion.Preview);
var trees = Console.In.ReadToEnd().Split('\n')
    .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, path)).ToList();
var refs = new Dictionary<SyntaxNode, string>();
foreach (var tree in trees)
{
    Declare(tree.GetRoot(), tree.FilePath + ":");
    foreach (var off in tree.GetRoot().DescendantTrivia().Where(one => one.IsKind(SyntaxKind.DisabledTextTrivia)))
    {
        var lines = off.GetLocation().GetLineSpan();
        for (var line = lines.StartLinePosition.Line; line < lines.EndLinePosition.Line; line++)
            Console.WriteLine($"skipped\t{tree.FilePath}\t{line + 1}");
    }
}
foreach (var name in refs.Values) Console.WriteLine($"declares\t{name}");
if (args.Length == 0) return;

var usings = "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading System.Threading.Tasks";
var implicitUsings = CSharpSyntaxTree.ParseText(string.Concat(usings.Split(' ').Select(name => $"global using {name};")), options);
var compilation = CSharpCompilation.Create("all", trees.Append(implicitUsings),
    args.SelectMany(folder => Directory.GetFiles(folder, "*.dll")).Select(path => MetadataReference.CreateFromFile(path)),
    new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));
foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var error in model.GetDiagnostics().Where(one => one.Severity == DiagnosticSeverity.Error))
        Console.WriteLine($"error\t{tree.FilePath}\t{error.Location.GetLineSpan().StartLinePosition.Line + 1}");
    foreach (var call in tree.GetRoot().DescendantNodes())
    {
        if (call is not (InvocationExpressionSyntax or BaseObjectCreationExpressionSyntax or ConstructorInitializerSyntax)) continue;
        var method = model.GetSymbolInfo(call).Symbol as IMethodSymbol;
        // The compiler gives up without an error where a base class or an argument's type is missing.
        if (method == null && !call.ToString().StartsWith("nameof"))
            Console.WriteLine($"error\t{tree.FilePath}\t{call.GetLocation().GetLineSpan().StartLinePosition.Line + 1}");
        var caller = call.FirstAncestorOrSelf<BaseMethodDeclarationSyntax>();
        var callee = method?.DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax() as BaseMethodDeclarationSyntax;
        if (caller != null && callee != null && refs.ContainsKey(caller) && refs.ContainsKey(callee))
            Console.WriteLine($"calls\t{refs[caller]}\t{refs[callee]}");
    }
}

void Declare(SyntaxNode node, string prefix)
{
    var name = node switch
    {
        BaseTypeDeclarationSyntax one => one.Identifier.Text,
        DelegateDeclarationSyntax one => one.Identifier.Text,
        EnumMemberDeclarationSyntax one => one.Identifier.Text,
        MethodDeclarationSyntax one => one.Identifier.Text,
        ConstructorDeclarationSyntax one => one.Identifier.Text,
        DestructorDeclarationSyntax one => "~" + one.Identifier.Text,
        OperatorDeclarationSyntax one => "operator" + one.OperatorToken.Text,
        ConversionOperatorDeclarationSyntax => "operator",
        IndexerDeclarationSyntax => "this",
        PropertyDeclarationSyntax one => one.Identifier.Text,
        EventDeclarationSyntax one => one.Identifier.Text,
        VariableDeclaratorSyntax one => one.Identifier.Text,
        ParameterSyntax one when one.Parent.Parent is RecordDeclarationSyntax => one.Identifier.Text,
        _ => null,
    };
    if (name != null) refs[node] = prefix + name;
    if (node is GlobalStatementSyntax || (name != null && node is not BaseTypeDeclarationSyntax)) return;
    foreach (var child in node.ChildNodes()) Declare(child, name == null ? prefix : prefix + name + ".");
}
