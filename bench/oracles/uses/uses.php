<?php
// Prints what PHP-Parser and its name resolver find in the files on standard input.
require 'PhpParser/autoload.php';

use PhpParser\{Node, NodeFinder, NodeTraverser, ParserFactory};

$parser = (new ParserFactory)->create(ParserFactory::PREFER_PHP7);
$finder = new NodeFinder;
$trees = $homes = [];
foreach (explode("\n", stream_get_contents(STDIN)) as $path) {
    try {
        $traverser = new NodeTraverser;
        $traverser->addVisitor(new PhpParser\NodeVisitor\NameResolver);
        $trees[$path] = $traverser->traverse($parser->parse(file_get_contents($path)));
    } catch (PhpParser\Error) {
        continue;
    }
    foreach ($finder->find($trees[$path], fn ($node) => isset($node->namespacedName)) as $node) {
        $homes[strtolower($node->namespacedName)] = $path;
    }
}
foreach ($trees as $path => $tree) {
    echo "read\t$path\n";
    foreach ($finder->find($tree, fn () => true) as $node) {
        $name = $node instanceof Node\Stmt\UseUse ? $node->name : ($node instanceof Node\Name\FullyQualified ? $node : '');
        if (isset($homes[strtolower($name)])) echo "needs\t$path\t{$homes[strtolower($name)]}\n";
        $own = $node->name ?? null;
        $word = $own instanceof Node\Name ? $own->getLast() : ($own instanceof Node\Identifier ? $own->name : null);
        if ($word && $node instanceof Node\Expr\CallLike) echo "calls\t$path\t$word\n";
    }
}
