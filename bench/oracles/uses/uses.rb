# Prints what Prism finds in the files on standard input. A constant is looked up through the modules around it.
require "prism"

trees = $stdin.read.split("\n").to_h { |path| [path, Prism.parse_file(path)] }.select { |_, parsed| parsed.success? }

def walk(node, nesting = [], &block)
  yield node, nesting
  opens = node.is_a?(Prism::ClassNode) || node.is_a?(Prism::ModuleNode)
  node.compact_child_nodes.each do |child|
    next if opens && child.equal?(node.constant_path)

    walk(child, opens && child.equal?(node.body) ? [*nesting, node.constant_path.slice] : nesting, &block)
  end
end

homes = Hash.new { |all, name| all[name] = [] }
trees.each do |path, parsed|
  walk(parsed.value) do |node, nesting|
    name = node.constant_path.slice if node.is_a?(Prism::ClassNode) || node.is_a?(Prism::ModuleNode)
    name = node.name if node.is_a?(Prism::ConstantWriteNode)
    homes[[*nesting, name].join("::")] |= [path] if name
  end
end

# A module that holds others may be a gem's, which a file only reopens.
wrappers = homes.keys.map { |name| name.rpartition("::").first }.to_set

trees.each do |path, parsed|
  puts "read\t#{path}"
  walk(parsed.value) do |node, nesting|
    case node
    when Prism::ConstantReadNode, Prism::ConstantPathNode
      puts "names\t#{path}\t#{node.name}"
      names = (node.slice.start_with?("::") ? 0 : nesting.size).downto(0).map { |depth| [*nesting.first(depth), node.slice.delete_prefix("::")].join("::") }
      found = names.find { |name| homes.key?(name) }
      files = homes.fetch(found, [])
      files.each { |file| puts "#{files.one? && !wrappers.include?(found) ? "needs" : "may_need"}\t#{path}\t#{file}" }
    when Prism::SymbolNode
      puts "names\t#{path}\t#{node.unescaped}" if node.unescaped.match?(/\A\w+\z/)
    when Prism::CallNode
      puts "#{node.name.match?(/\A\w+\z/) ? "calls" : "names"}\t#{path}\t#{node.name.to_s.delete("?!=")}"
      given = node.arguments&.arguments&.last
      next unless given.is_a?(Prism::StringNode) && %i[require require_relative autoload].include?(node.name)

      roots = node.name == :require_relative ? [File.dirname(path)] : %w[lib test spec]
      file = roots.map { |root| File.expand_path("#{given.unescaped}.rb", "/#{root}")[1..] }.find { |one| trees.key?(one) }
      puts "needs\t#{path}\t#{file}" if file
    end
  end
end
