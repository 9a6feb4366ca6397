// Prints what javac resolves in the files on standard input.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class Uses {
  public static void main(String[] args) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    String[] paths = new String(System.in.readAllBytes()).split("\n");
    var sources = compiler.getStandardFileManager(null, null, null).getJavaFileObjects(paths);
    var options = List.of("-proc:none", "-Xmaxerrs", "1000000", "--should-stop=ifError=FLOW");
    JavacTask task = (JavacTask) compiler.getTask(null, null, problem -> {}, options, null, sources);
    var units = task.parse();
    task.analyze();
    Trees trees = Trees.instance(task);
    for (CompilationUnitTree unit : units) {
      String path = unit.getSourceFile().getName();
      System.out.println("read\t" + path);
      new TreePathScanner<Void, Void>() {
        @Override public Void scan(Tree tree, Void nothing) {
          // The compiler fills in the types of lambdas and of `var`, which have no end in the source.
          if (tree == null || trees.getSourcePositions().getEndPosition(unit, tree) < 0) return null;
          if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree) {
            Element element = trees.getElement(new TreePath(getCurrentPath(), tree));
            TreePath home = element instanceof TypeElement ? trees.getPath(element) : null;
            if (home != null) say("needs", home.getCompilationUnit().getSourceFile().getName());
          }
          if (tree instanceof MethodInvocationTree call)
            say("calls", call.getMethodSelect() instanceof MemberSelectTree member ? member.getIdentifier() : call.getMethodSelect());
          if (tree instanceof MemberReferenceTree reference) say("calls", reference.getName());
          if (tree instanceof MemberSelectTree member) say("names", member.getIdentifier());
          return super.scan(tree, nothing);
        }

        void say(String tag, Object what) {
          System.out.println(tag + "\t" + path + "\t" + what);
        }
      }.scan(new TreePath(unit), null);
    }
  }
}
