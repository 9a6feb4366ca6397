import { isBuiltin } from 'node:module';
import { lazy } from '../platform/collections.ts';
import type { Language } from './model/language.ts';

const among = (names: string) => {
  const all = lazy(() => new Set(names.split(/\s+/)));
  return (name: string) => all().has(name.split(/[./:]/)[0] ?? '');
};
const like = (pattern: RegExp) => (name: string) => pattern.test(name);

const PYTHON = `__future__ _thread _typeshed abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit
  audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop
  collections colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg crypt csv
  ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno
  faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob
  graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools
  json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib
  msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib
  pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile
  pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets
  select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile
  sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys sysconfig syslog
  tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit tkinter token tokenize tomllib trace
  traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave
  weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`;

const RUBY = `abbrev base64 benchmark bigdecimal cgi coverage csv date delegate did_you_mean digest drb English erb etc fcntl
  fiddle fileutils find forwardable getoptlong io ipaddr json logger matrix monitor mutex_m net objspace observer open-uri open3 openssl
  optparse ostruct pathname pp prettyprint prime pstore psych pty rbconfig readline resolv ripper rubygems securerandom set shellwords
  singleton socket stringio strscan syslog tempfile thread time timeout tmpdir tsort uri weakref yaml zlib
  ArgumentError Array BasicObject Base64 Benchmark BigDecimal CGI CSV Class Comparable Data Date DateTime Digest Dir ENV ERB Encoding
  Enumerable Enumerator Errno Exception FalseClass Fiber File FileUtils Float Forwardable FrozenError GC Gem Hash IO IOError IndexError Integer
  Interrupt JSON Kernel KeyError LoadError Logger Marshal Math Method Module Monitor Mutex NameError Net NilClass NoMethodError
  NotImplementedError Numeric Object ObjectSpace Open3 OpenSSL OpenStruct Pathname Proc Process Queue Random Range RangeError Rational
  Regexp RuntimeError STDERR STDIN STDOUT SecureRandom Set Signal SimpleDelegator Singleton StandardError StopIteration String StringIO
  StringScanner Struct Symbol SystemExit Tempfile Thread Time Timeout TrueClass TypeError URI YAML ZeroDivisionError Zlib`;

const JVM = like(/^(java|javax|jdk|kotlin|scala|org\.(w3c\.dom|xml\.sax|ietf))\b/);

const C = like(
  /^(\w+|(sys|arpa|net|netinet)\/\w+\.h|(assert|complex|ctype|dirent|dlfcn|errno|fcntl|fenv|float|inttypes|limits|locale|math|netdb|poll|pthread|pwd|setjmp|signal|std\w+|strings?|termios|threads|time|unistd|wchar|wctype)\.h)$/,
);

const STANDARD: Record<string, (name: string) => boolean> = {
  go: like(/^[^./]+(\/|$)/),
  typescript: (name) => isBuiltin(name) || isBuiltin(`node:${name}`),
  python: among(PYTHON),
  java: JVM,
  kotlin: JVM,
  scala: JVM,
  csharp: like(/^(System|Microsoft\.(CSharp|Win32))\b/),
  rust: like(/^(std|core|alloc|proc_macro|[iuf](\d+|size)|str|char|bool|[A-Z]\w*)\b/),
  c: C,
  cpp: C,
  ruby: among(RUBY),
  php: like(/^\\?(\w+|(Random|Dom|FFI|Pdo|BcMath)\\.*)$/),
  swift: among('Swift Foundation Dispatch Darwin Glibc'),
  dart: like(/^dart:/),
  elixir: among(
    'Access Agent Application Atom Base Bitwise Code Date DateTime Enum File Float GenServer IO Integer Kernel Keyword List Logger Macro Map MapSet Module NaiveDateTime Path Process Range Regex Registry Stream String Supervisor System Task Time Tuple URI',
  ),
};

/** Whether an import from outside the repository comes with the language. */
export function isStandard({ name: language }: Language, name: string): boolean {
  return STANDARD[language]?.(name) === true;
}
