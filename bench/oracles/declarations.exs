# Prints <file>:<name> for what Elixir's own parser finds declared in the files on standard input.
for path <- String.split(IO.read(:stdio, :eof), "\n") do
  Macro.prewalk(Code.string_to_quoted!(File.read!(path)), fn
    {macro, _, [{:__aliases__, _, names} | _]} = node when macro in [:defmodule, :defprotocol] ->
      IO.puts("#{path}:#{List.last(names)}")
      node

    {macro, _, [head | _]} when macro in ~w(def defp defmacro defmacrop defguard defguardp defdelegate)a ->
      {name, _, _} = with {:when, _, [inner | _]} <- head, do: inner
      if is_atom(name) and name != :unquote, do: IO.puts("#{path}:#{name}")

    {macro, _, _} when macro in [:quote, :test] ->
      nil

    node ->
      node
  end)
end
