// Prints what the Kotlin compiler's parser finds in the files on standard input. A name is placed by its import or package.
import java.nio.file.*;
import java.util.*;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import com.intellij.openapi.util.Disposer;
import com.intellij.psi.util.PsiTreeUtil;
import org.jetbrains.kotlin.config.CompilerConfiguration;
import org.jetbrains.kotlin.psi.*;

public class KotlinUses {
  public static void main(String[] args) throws Exception {
    var environment = KotlinCoreEnvironment.createForProduction(
        Disposer.newDisposable(), new CompilerConfiguration(), EnvironmentConfigFiles.JVM_CONFIG_FILES);
    var factory = new KtPsiFactory(environment.getProject(), false);
    Map<String, KtFile> files = new LinkedHashMap<>();
    Map<String, Set<String>> homes = new HashMap<>();
    for (String path : new String(System.in.readAllBytes()).split("\n")) {
      KtFile file = factory.createFile(Files.readString(Path.of(path)).replace("\r", ""));
      files.put(path, file);
      for (KtDeclaration declaration : file.getDeclarations())
        homes.computeIfAbsent(file.getPackageFqName() + "." + declaration.getName(), name -> new HashSet<>()).add(path);
    }
    files.forEach((path, file) -> {
      System.out.println("read\t" + path);
      for (KtImportDirective directive : file.getImportDirectives())
        for (var name = directive.getImportedFqName(); name != null && !name.isRoot(); name = name.parent())
          for (String home : homes.getOrDefault(name.asString(), Set.of()))
            System.out.println((homes.get(name.asString()).size() == 1 ? "needs\t" : "may_need\t") + path + "\t" + home);
      for (KtNameReferenceExpression name : PsiTreeUtil.findChildrenOfType(file, KtNameReferenceExpression.class)) {
        String word = name.getReferencedName();
        String full = name.getParent().getText().startsWith(word) ? file.getPackageFqName() + "." + word : name.getParent().getText();
        for (String home : homes.getOrDefault(full, homes.getOrDefault(file.getPackageFqName() + "." + word, Set.of())))
          System.out.println("may_need\t" + path + "\t" + home);
        boolean isCalled = name.getParent() instanceof KtCallExpression call && call.getCalleeExpression() == name;
        if (isCalled || !(name.getParent() instanceof KtValueArgumentName))
          System.out.println((isCalled ? "calls\t" : "names\t") + path + "\t" + word);
      }
    });
    System.exit(0);
  }
}
