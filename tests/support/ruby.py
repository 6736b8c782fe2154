"""RPG Maker's data files, as Ruby writes and reads them."""

import json
import subprocess

from tests.support.programs import require_program

_PRELUDE = """
require "json"
require "zlib"
class Table
  attr_reader :bytes
  def initialize(bytes) = @bytes = bytes
  def _dump(_) = @bytes
  def self._load(bytes) = new(bytes)
end
module RPG
  def self.const_missing(name) = const_set(name, Class.new)
  %i[Map Event Page EventCommand Record System Terms].each { |name| const_get(name) }
end
def make(kind, **fields)
  RPG.const_get(kind).new.tap { |made| fields.each { |name, value| made.instance_variable_set("@#{name}", value) } }
end
def command(code, *parameters) = make(:EventCommand, code: code, indent: 0, parameters: parameters)
def map_of(*commands, **fields)
  page = make(:Page, list: [*commands, command(0)])
  make(:Map, **fields, data: Table.new("\\1\\0\\xFF".b), events: { 7 => make(:Event, pages: [page]) })
end
def plain(value)
  case value
  when String then value.dup.force_encoding("UTF-8").scrub
  when Array then value.map { |item| plain(item) }
  when Hash then value.to_h { |key, item| [key.to_s, plain(item)] }
  when Numeric, Symbol, true, false, nil then value
  else value.instance_variables.to_h { |name| [name[1..], plain(value.instance_variable_get(name))] }
  end
end
$stdin.binmode
$stdout.binmode
"""


def run_ruby(code, data=b""):
    command = [require_program("ruby"), "--disable-gems", "-Ku", "-e", _PRELUDE + code]
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def dumped(expression):
    return run_ruby(f"print Marshal.dump(({expression}))")


def loaded(data, expression="value"):
    """As plain lists and dicts."""
    return json.loads(run_ruby(f"value = Marshal.load($stdin.read)\nprint JSON.generate(plain(({expression})))", data))
