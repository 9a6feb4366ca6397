// Prints <file>:<name> for what Scala's own parser finds declared in the files on standard input.
val settings = new scala.tools.nsc.Settings
settings.usejavacp.value = true
val compiler = new scala.tools.nsc.Global(settings, new scala.tools.nsc.reporters.StoreReporter)
import compiler._
new Run

def visit(tree: Tree, path: String): Unit = tree match {
  case PackageDef(_, members) => members.foreach(visit(_, path))
  case member: MemberDef if !member.mods.isParamAccessor && !member.mods.isSynthetic =>
    val name = member.name.decoded
    if (!name.matches("<init>|\\$init\\$|package|_")) println(path + ":" + name)
    member match {
      case owner: ImplDef => owner.impl.body.foreach(visit(_, path))
      case _ =>
    }
  case _ =>
}

for (path <- scala.io.Source.stdin.getLines)
  visit(newUnitParser(scala.io.Source.fromFile(path, "UTF-8").mkString).parse(), path)
