// Prints what Roslyn resolves in the files on standard input.
using System;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var options = new CSharpParseOptions(LanguageVersion.Preview);
var trees = Console.In.ReadToEnd().Split('\n')
    .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, path)).ToList();
var compilation = CSharpCompilation.Create("all", trees,
    args.SelectMany(folder => Directory.GetFiles(folder, "*.dll")).Select(path => MetadataReference.CreateFromFile(path)));
foreach (var tree in trees)
{
    var (model, root) = (compilation.GetSemanticModel(tree), tree.GetRoot());
    // The compiler does not read what `#if` turns off.
    if (!root.DescendantTrivia().Any(one => one.IsKind(SyntaxKind.DisabledTextTrivia))) Console.WriteLine($"read\t{tree.FilePath}");
    foreach (var name in root.DescendantNodes().OfType<SimpleNameSyntax>().Where(one => !one.IsVar))
    {
        var info = model.GetSymbolInfo(name);
        var symbol = info.Symbol ?? info.CandidateSymbols.FirstOrDefault();
        var isAttribute = name.Parent is AttributeSyntax;
        var isType = symbol is INamedTypeSymbol || isAttribute;
        var mayBeNeeded = isType || symbol is IMethodSymbol { IsExtensionMethod: true } || (symbol is INamespaceSymbol && name.Parent is UsingDirectiveSyntax or QualifiedNameSyntax { Parent: UsingDirectiveSyntax });
        var homes = mayBeNeeded && symbol != null ? (isAttribute ? symbol.ContainingType ?? symbol : symbol).DeclaringSyntaxReferences : [];
        foreach (var home in homes)
            Console.WriteLine($"{(isType && info.Symbol != null && homes.Length == 1 ? "needs" : "may_need")}\t{tree.FilePath}\t{home.SyntaxTree.FilePath}");
        SyntaxNode whole = name.Parent is MemberAccessExpressionSyntax access && access.Name == name || name.Parent is MemberBindingExpressionSyntax ? name.Parent : name;
        var isVariable = symbol is ILocalSymbol or IParameterSymbol;
        if (!isVariable)
            Console.WriteLine($"{(whole.Parent is InvocationExpressionSyntax call && call.Expression == whole ? "calls" : "names")}\t{tree.FilePath}\t{name.Identifier.ValueText}");
    }
}
