import type { Node } from 'web-tree-sitter';

/**
 * What a name does where it stands. `defines` declares a function, and `declares` anything else.
 * `takes` is a key of a destructuring, and `quoted` a string that
 * names a member. Whatever is not recognised is `uses`, so that it has to be explained.
 */
export type Role = 'declares' | 'defines' | 'imports' | 'type' | 'takes' | 'quoted' | 'uses';

const IMPORT =
  /^(import(_from)?_statement|import(_declaration|_header)?|export_clause|use_declaration|using_(directive|declaration)|namespace_use_declaration|package_(declaration|header|clause)|preproc_include)$/;
/** Nodes whose name, declarator, pattern or label is something new. */
const DECLARING =
  /(declaration|definition|declarator|_item|_signature|parameter|_specifier|variant|enumerator|enum_\w+|^(class|module|method|singleton_method|function_expression|keyword_argument|argument|labeled_statement|catch_clause|property_element|property_promotion_parameter|enhanced_for_statement|declaration_pattern|declaration_expression))$/;
const NAMING_FIELDS = ['name', 'declarator', 'pattern', 'label', 'parameter'];
/** Nodes in which a plain name, without any field, is something new. */
const BINDING =
  /^((formal_|lambda_|method_|block_|closure_|inferred_)?parameters|(array|tuple|rest|list_splat|dictionary_splat|mut|ref)_pattern|pattern_list|left_assignment_list|as_pattern_target|exception_variable|variable_name|implicit_parameter|destructured_parameter)$/;
/** Those in which only the first name is, since a type or a value may follow. */
const BINDING_FIRST =
  /^(variable_declaration|class_parameter|parameter|typed_parameter|enum_entry|const_element|reference_declarator)$/;
const ASSIGNING =
  /^(assignment|assignment_expression|for_statement|for_in_clause|for_in_statement|foreach_statement)$/;

/** The keywords that people ban as if they were functions. */
const CALLABLE_KEYWORD =
  /^(exit|die|echo|print|exec|eval|isset|empty|unset|(include|require)(_once)?|assert|import|super|delete|new|throw|yield|await|(type|size)of|goto|debugger|unsafe|\w+_cast)$/;

const isField = (parent: Node, field: string, node: Node) =>
  parent.childrenForFieldName(field).some((one) => one.id === node.id);

export function roleOf(leaf: Node | null): Role {
  // An error can make anything look like a declaration.
  for (let [around, depth] = [leaf, 0]; around && depth < 10; around = around.parent, depth++) {
    if (around.isError) return 'uses';
    if (around !== leaf && IMPORT.test(around.type)) return 'imports';
  }
  let node = leaf;
  // `Store::open` is declared as a whole.
  while (
    node?.parent &&
    /^(qualified_identifier|destructor_name|setter)$/.test(node.parent.type) &&
    node.parent.endIndex <= node.endIndex + 1
  )
    node = node.parent;
  const parent = node?.parent;
  if (!node || !parent) return 'uses';
  // A keyword, or Ruby's `@name`, is no use of a function that has its letters.
  const isKeyword = !node.isNamed && !/identifier$|^name$/.test(parent.type);
  if (isKeyword ? !CALLABLE_KEYWORD.test(node.type) : /^(instance|class)_variable$/.test(node.type))
    return 'declares';
  if (node.type === 'shorthand_property_identifier_pattern') return 'takes';
  if (parent.type === 'pair_pattern') return isField(parent, 'key', node) ? 'takes' : 'declares';
  const isNew =
    (DECLARING.test(parent.type) && NAMING_FIELDS.some((field) => isField(parent, field, node))) ||
    (parent.type === 'arrow_function' && isField(parent, 'parameter', node)) ||
    (parent.type === 'lambda_expression' && isField(parent, 'parameters', node)) ||
    BINDING.test(parent.type) ||
    (BINDING_FIRST.test(parent.type) &&
      /identifier$/.test(node.type) &&
      !isField(parent, 'type', node) &&
      !node.previousNamedSibling?.type.endsWith('identifier') &&
      node.previousSibling?.type !== '=') ||
    (node.type === 'identifier' && ASSIGNING.test(parent.type) && isField(parent, 'left', node)) ||
    (/^(property|field)_identifier$/.test(node.type) &&
      /^(pair|jsx_attribute|field_initializer|field_definition|enum_body)$/.test(parent.type)) ||
    (parent.type === 'value_argument' && node.nextSibling?.type === '=');
  if (isNew)
    return /method|function/.test(parent.type) && isField(parent, 'name', node)
      ? 'defines'
      : 'declares';
  return node.type === 'type_identifier' ||
    parent.type === 'user_type' ||
    isField(parent, 'type', node)
    ? 'type'
    : 'uses';
}
