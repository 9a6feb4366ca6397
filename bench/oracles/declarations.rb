# Prints <file>:<name> for what Ruby's own parser finds declared in the files on standard input.
def visit(node, path)
  return unless node.is_a?(RubyVM::AbstractSyntaxTree::Node)
  first, second = node.children
  names =
    case node.type
    when :CLASS, :MODULE then [first.children.last]
    when :DEFN then [first]
    when :DEFS then [second]
    when :CDECL then [first].grep(Symbol)
    when :ALIAS then first.children
    when :FCALL
      given = (second&.children || []).compact.map { |one| one.respond_to?(:children) && one.children[0] }.grep(Symbol)
      first.match?(/^attr_/) ? given : given.take(first.match?(/^(alias|define)_method$/) ? 1 : 0)
    end
  names&.each { |name| puts "#{path}:#{name}" }
  # What a method or a block declares exists only once that has run.
  node.children.each { |child| visit(child, path) } unless %i[DEFN DEFS ITER].include?(node.type)
end

$stdin.each_line(chomp: true) { |path| visit(RubyVM::AbstractSyntaxTree.parse_file(path), path) }
