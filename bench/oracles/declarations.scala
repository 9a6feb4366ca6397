// Prints <file>:<name> for what Scala 2's own parser finds declared in the files on standard input.
import scala.reflect.internal.Flags
import scala.tools.nsc.{Global, Settings}
import scala.tools.nsc.reporters.StoreReporter

object Declarations {
  def main(args: Array[String]): Unit = {
    val settings = new Settings
    settings.processArgumentString("-usejavacp -Xsource:3 -encoding UTF-8")
    val global = new Global(settings, new StoreReporter(settings))
    import global._
    new Run

    // The parser adds constructors, a field for each parameter, and holders for patterns.
    def isWritten(member: MemberDef) =
      !member.mods.hasFlag(Flags.SYNTHETIC | Flags.PARAMACCESSOR) && !nme.isConstructorName(member.name)

    def namesIn(tree: Tree): List[Name] = tree match {
      case PackageDef(_, members) => members.flatMap(namesIn)
      case ModuleDef(_, nme.PACKAGE, body) => body.body.flatMap(namesIn)
      case owner: ImplDef => owner.name :: owner.impl.body.flatMap(namesIn)
      case member: MemberDef if isWritten(member) => List(member.name)
      case _ => Nil
    }

    for (path <- scala.io.Source.stdin.getLines(); name <- namesIn(newUnitParser(new CompilationUnit(getSourceFile(path))).parse()))
      println(s"$path:${name.decoded}")
  }
}
