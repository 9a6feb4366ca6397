import { type Framework, outcome, VERBS } from './rules.ts';

const ALCHEMY = 'sqlalchemy|flask_sqlalchemy|sqlmodel';
const BROKERS = 'redis|nats|pika';
const URLS = 'django.urls|django.conf.urls';

export const PYTHON: Framework[] = [
  {
    name: 'Flask and FastAPI',
    packages: { Flask: 'flask', FastAPI: 'fastapi' },
    rules: [
      {
        role: 'route',
        module: 'flask|fastapi',
        call: `${VERBS}|route|api_route|add_url_rule|add_api_route`,
        responds: true,
      },
      { role: 'group', module: 'flask|fastapi', call: 'Blueprint|APIRouter' },
      { role: 'mount', module: 'flask|fastapi', call: 'register_blueprint|include_router' },
    ],
  },
  {
    name: 'Django',
    packages: { Django: 'django' },
    rules: [
      {
        role: 'route',
        by: 'table',
        module: URLS,
        call: 'path|re_path|url',
        root: 'urlpatterns',
        responds: true,
      },
      { role: 'mount', by: 'table', module: URLS, call: 'include' },
      {
        role: 'resource',
        module: 'rest_framework.routers|rest_framework_nested',
        call: 'register',
        root: 'urlpatterns',
      },
      {
        role: 'command',
        by: 'file',
        module: '*',
        files: '**/management/commands/*.py',
        call: 'Command',
      },
      outcome(
        'db_write',
        'django.db|django.contrib.auth',
        'save|delete|create|update|get_or_create|update_or_create|bulk_create|bulk_update|create_user|create_superuser|asave|adelete|acreate|aupdate',
        { unless: 'Field()' },
      ),
      outcome('db_write', 'django.db', 'add|remove|set|clear', { after: 'ManyToManyField()' }),
      outcome('db_write', 'django.db', 'execute|executemany', { needs: 'sql' }),
      outcome('db_write', 'django.forms|rest_framework.serializers', 'save', {
        on: 'ModelForm|ModelSerializer',
      }),
      outcome('mail', 'django.core.mail', 'send|send_mail|send_mass_mail|mail_admins'),
    ],
  },
  {
    name: 'SQLAlchemy and drivers',
    packages: { SQLAlchemy: 'sqlalchemy' },
    rules: [
      outcome('db_write', ALCHEMY, 'add|add_all|delete|merge|commit|bulk_save_objects', {
        on: 'ession',
      }),
      outcome(
        'db_write',
        `${ALCHEMY}|sqlite3|mysql|psycopg|psycopg2|pymysql|asyncpg`,
        'execute|executemany|exec|prepare',
        { needs: 'sql' },
      ),
    ],
  },
  {
    name: 'click and typer',
    rules: [
      { role: 'subcommand', module: 'click|flask', call: 'group' },
      { role: 'command', module: 'click|typer|flask', call: 'command' },
      { role: 'mount', module: 'click', call: 'add_command', category: 'cli' },
    ],
  },
  {
    name: 'Jobs, brokers and events',
    packages: { Celery: 'celery' },
    rules: [
      { role: 'job', module: 'apscheduler', call: 'add_job|scheduled_job' },
      {
        role: 'consumer',
        module: `${BROKERS}|celery`,
        call: 'subscribe|consume|basic_consume|task|shared_task',
      },
      { role: 'emit', module: BROKERS, call: 'publish|basic_publish', category: 'pubsub' },
      outcome('message', `${BROKERS}|kafka|rq`, 'publish|basic_publish|enqueue|send'),
      { role: 'emit', module: 'pyee', call: 'emit', category: 'event' },
      { role: 'listen', module: 'pyee', call: 'on|once', category: 'event' },
    ],
  },
  {
    name: 'The standard library and common clients',
    rules: [
      { role: 'reflect', module: 'getattr|importlib|eval', call: 'getattr|import_module|eval' },
      { role: 'env', module: 'os', call: 'getenv' },
      { role: 'env', module: 'os', call: 'get', on: 'environ' },
      outcome('http_request', 'requests|httpx', `${VERBS}|request`, {
        after: 'requests|httpx|Session()|session()|Client()',
      }),
      outcome('http_request', 'urllib', 'urlopen'),
      outcome('file_write', 'open', 'open', { needs: 'mode' }),
      outcome('file_write', 'pathlib', 'write_text|write_bytes'),
      outcome('mail', 'smtplib|flask_mail|emails', 'sendmail|send_message|send'),
      outcome('process', 'subprocess', 'run|Popen|call|check_call|check_output'),
      outcome('process', 'os|sys', 'exit|system'),
    ],
  },
  { name: 'PyTorch', packages: { PyTorch: 'torch' } },
  {
    name: 'Other servers',
    untraced: true,
    packages: { Tornado: 'tornado', Sanic: 'sanic', 'Django Ninja': 'django-ninja' },
  },
];
