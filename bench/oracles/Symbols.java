import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

/** Prints what javac makes of the files on standard input, in the form that compilers.ts reads. */
public class Symbols {
  public static void main(String[] args) throws Exception {
    var paths = new String(System.in.readAllBytes()).lines().toList();
    var compiler = ToolProvider.getSystemJavaCompiler();
    var problems = new DiagnosticCollector<JavaFileObject>();
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromStrings(paths);
    var options = List.of("-proc:none", "-Xmaxerrs", "1000000", "-XDshould-stop.ifError=ATTR");
    var task = (JavacTask) compiler.getTask(null, null, problems, options, null, files);
    var trees = Trees.instance(task);
    var units = task.parse();
    var refs = new IdentityHashMap<Tree, String>();
    for (var unit : units) {
      for (var type : unit.getTypeDecls()) declare(type, unit.getSourceFile().getName() + ":", "", refs);
    }
    for (var ref : refs.values()) System.out.println("declares\t" + ref);
    if (args.length == 0) return;

    task.analyze();
    for (var problem : problems.getDiagnostics()) {
      if (problem.getKind() == Diagnostic.Kind.ERROR && problem.getSource() != null) {
        System.out.println("error\t" + problem.getSource().getName() + "\t" + problem.getLineNumber());
      }
    }
    var positions = trees.getSourcePositions();
    for (var unit : units) {
      new TreePathScanner<Void, String>() {
        @Override
        public Void visitMethod(MethodTree method, String caller) {
          return super.visitMethod(method, refs.getOrDefault(method, caller));
        }

        @Override
        public Void visitMethodInvocation(MethodInvocationTree call, String caller) {
          // The compiler adds `super()` to constructors.
          if (positions.getEndPosition(unit, call) >= 0) print(caller, trees.getElement(getCurrentPath()));
          return super.visitMethodInvocation(call, caller);
        }

        @Override
        public Void visitNewClass(NewClassTree call, String caller) {
          var isAnonymous = call.getClassBody() != null;
          var constructor = trees.getElement(getCurrentPath());
          if (isAnonymous && constructor != null && trees.getPath(constructor) != null) {
            var path = trees.getPath(constructor);
            var first = (ExpressionStatementTree) ((MethodTree) path.getLeaf()).getBody().getStatements().get(0);
            constructor = trees.getElement(new TreePath(path, first.getExpression()));
          }
          print(caller, constructor);
          return super.visitNewClass(call, caller);
        }

        void print(String caller, Element method) {
          var callee = method instanceof ExecutableElement ? refs.get(trees.getTree(method)) : null;
          if (caller != null && callee != null) System.out.println("calls\t" + caller + "\t" + callee);
        }
      }.scan(unit, null);
    }
  }

  static void declare(Tree tree, String prefix, String owner, Map<Tree, String> refs) {
    if (tree instanceof ClassTree type) {
      var name = type.getSimpleName().toString();
      refs.put(tree, prefix + name);
      for (var member : type.getMembers()) declare(member, prefix + name + ".", name, refs);
    } else if (tree instanceof MethodTree method) {
      refs.put(tree, prefix + method.getName().toString().replace("<init>", owner));
    } else if (tree instanceof VariableTree field) {
      refs.put(tree, prefix + field.getName());
    }
  }
}
