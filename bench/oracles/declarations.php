<?php
// Prints <file>:<name> for what PHP-Parser finds declared in the files on standard input.
require 'PhpParser/autoload.php';

use PhpParser\Node\{Stmt, Const_};

function visit($node, $path) {
    foreach ($node instanceof Stmt\ClassMethod ? $node->params : [] as $parameter) {
        if ($parameter->flags) echo "$path:{$parameter->var->name}\n";
    }
    $isNamed = $node instanceof Stmt\ClassLike || $node instanceof Stmt\EnumCase || $node instanceof Const_
        || $node instanceof Stmt\PropertyProperty || $node instanceof PhpParser\Node\FunctionLike;
    if ($isNamed) echo "$path:$node->name\n";
    if ($node instanceof PhpParser\Node\FunctionLike) return;
    foreach ($node->stmts ?? $node->props ?? $node->consts ?? [] as $child) visit($child, $path);
}

$parser = (new PhpParser\ParserFactory())->create(PhpParser\ParserFactory::PREFER_PHP7);
foreach (file('php://stdin', FILE_IGNORE_NEW_LINES) as $path) {
    foreach ($parser->parse(file_get_contents($path)) as $node) visit($node, $path);
}
