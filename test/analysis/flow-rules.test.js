import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../support/repo.js';

const entries = (repo) => repo.rows('SELECT label FROM entry_points ORDER BY 1');
const pathways = (repo) =>
  repo
    .json('flows', 'list')
    .pathways.map(({ entry, outcome }) => `${entry.label} → ${outcome.label}`)
    .sort();

test('Go: net/http, gin groups through parameters, chi mounts, cobra and cron', () => {
  const repo = Repo.create({
    'go.mod': 'module m\n',
    'a.go': `package app
import ("database/sql"; "net/http"; web "github.com/gin-gonic/gin"; "github.com/go-chi/chi/v5"; "github.com/spf13/cobra"; "github.com/robfig/cron/v3")
var db *sql.DB
func save(w http.ResponseWriter, r *http.Request) { db.Exec("INSERT INTO orders VALUES (1)"); db.Exec("SELECT 1") }
func users(g *web.RouterGroup) { g.GET("/:id", func(c *web.Context) { c.JSON(200, nil) }) }
func admin() http.Handler { r := chi.NewRouter(); r.Delete("/cache", save); return r }
var root = &cobra.Command{Use: "tool"}
var serve = &cobra.Command{Use: "serve [port]", Run: func(*cobra.Command, []string) {}}
func tick() {}
func setUp() {
	http.HandleFunc("POST /orders", save)
	users(web.Default().Group("/api").Group("/users"))
	r := chi.NewRouter()
	r.Route("/v1", func(r chi.Router) { r.Mount("/admin", admin()) })
	root.AddCommand(serve)
	cron.New().AddFunc("@daily", tick)
}`,
    'a_test.go': 'package app\nimport "net/http"\nfunc init() { http.HandleFunc("/test", save) }\n',
  });
  assert.equal(entries(repo), [
    '@daily tick',
    'DELETE /v1/admin/cache',
    'GET /api/users/:id',
    'POST /orders',
    'tool serve',
  ]);
  assert.equal(pathways(repo), [
    'DELETE /v1/admin/cache → Database write: orders Exec',
    'GET /api/users/:id → HTTP response',
    'POST /orders → Database write: orders Exec',
  ]);
});

test('JavaScript: Express, Fastify, Hono, commander and cac, and never by a name alone', () => {
  const repo = Repo.create({
    'express.js': `const express = require('express');
const router = express.Router();
router.route('/items').get(require('./handlers').list);
const server = express();
server.use('/shop', router);
require('./extra')(server);
const app = new Map();
app.get('/not-a-route', () => {});`,
    'handlers.js': 'exports.list = (req, res) => res.status(200).json([]);\n',
    'extra.js':
      "module.exports = function (app) { app.post('/extra', (req, res) => res.end()); };\n",
    'others.ts': `import Fastify from 'fastify';
import { Hono } from 'hono';
import { program } from 'commander';
import { cac } from 'cac';
async function plugin(scope) { scope.route({ method: 'PUT', url: '/f', handler: async () => 1 }); }
Fastify().register(plugin, { prefix: '/v2' });
const books = new Hono().get('/', (c) => c.json([]));
new Hono().basePath('/h').route('/books', books);
program.command('db').command('migrate <to>').action(() => process.exit(1));
cac().command('build [dir]').option('-w', '').action(() => {});`,
  });
  assert.equal(entries(repo), [
    'GET /h/books',
    'GET /shop/items',
    'POST /extra',
    'PUT /v2/f',
    'build',
    'db migrate',
  ]);
  assert.is(pathways(repo).filter((line) => line.endsWith('HTTP response')).length, 4);
});

test('Python: Flask, FastAPI, click, SQLAlchemy and the Django ORM', () => {
  const repo = Repo.create({
    'app.py': `import click
from typing import Annotated
from django.db import models
from fastapi import APIRouter, FastAPI
from flask import Blueprint, Flask
from sqlalchemy.orm import Session
Db = Annotated[Session, None]
class Order(models.Model): pass
bp = Blueprint('b', __name__, url_prefix='/old')
router = APIRouter(prefix='/users')
@bp.route('/o', methods=['POST'])
def order():
    Order.objects.create()
@router.delete('/{id}')
def remove(db: Db):
    db.commit()
Flask(__name__).register_blueprint(bp, url_prefix='/new')
FastAPI().include_router(router, prefix='/api')
@click.group()
def cli(): pass
@cli.command()
def clean_up(): pass
`,
  });
  assert.equal(entries(repo), ['DELETE /api/users/{id}', 'POST /new/o', 'cli clean-up']);
  assert.equal(
    pathways(repo).filter((line) => line.includes('Database')),
    [
      'DELETE /api/users/{id} → Database write: commit',
      'POST /new/o → Database write: Order create',
    ],
  );
});

test('Go: route tables, stripped prefixes, static files and responses through a writer', () => {
  const repo = Repo.create({
    'go.mod': 'module m\n',
    'a.go': `package app
import ("encoding/json"; "fmt"; "net/http"; "os"; "github.com/gin-gonic/gin")
type route struct { method, path string; handler gin.HandlerFunc }
func list(c *gin.Context) { c.JSON(200, nil) }
func add(c *gin.Context) { c.Request.Header.Get("x"); fmt.Fprint(os.Stderr, "log") }
func ping(w http.ResponseWriter, r *http.Request) { json.NewEncoder(w).Encode(r.Header.Get("x")) }
var routes = []route{{http.MethodGet, "/books", list}, {method: "POST", path: "books", handler: add}}
func setUp(e *gin.Engine) {
	v1 := e.Group("/v1")
	for _, r := range routes { v1.Handle(r.method, r.path, r.handler) }
	e.Match([]string{"GET", "HEAD"}, "/health", list)
	e.Static("/assets", "./public")
	inner := http.NewServeMux()
	for path, handler := range map[string]http.HandlerFunc{"/ping": ping} { inner.HandleFunc(path, handler) }
	http.Handle("/inner/", http.StripPrefix("/inner", inner))
}`,
  });
  assert.equal(entries(repo), [
    'ANY /inner/ping',
    'GET /assets/*filepath',
    'GET /health',
    'GET /v1/books',
    'HEAD /health',
    'POST /v1/books',
  ]);
  assert.equal(pathways(repo), [
    'ANY /inner/ping → HTTP response',
    'GET /health → HTTP response',
    'GET /v1/books → HTTP response',
    'HEAD /health → HTTP response',
  ]);
});

test('JavaScript: mounts from a table, wrapped handlers, and plugins loaded by folder', () => {
  const repo = Repo.create({
    'app.js': `import express from 'express';
import { get } from './users.js';
const users = express.Router().get('/:id', get);
const app = express();
[{ path: '/users', router: users }, { path: '/people', router: users }].forEach(({ path, router }) => {
  app.use(path, router);
});`,
    'users.js': `const guarded = (run) => (req, res, next) => run(req, res).catch(next);
export const get = guarded(async (req, res) => { res.json({}); });`,
    'server/app.ts': `import { join } from 'node:path';
import autoload from '@fastify/autoload';
import fp from 'fastify-plugin';
export default fp(async (app) => {
  app.register(autoload, { dir: join(__dirname, 'routes'), options: { prefix: '/api' } });
});`,
    'server/routes/tasks/index.js':
      "module.exports = async (app) => { app.get('/:id', async () => 1); };",
    'server/other.js': "module.exports = async (cache) => { cache.get('/no-route', () => 1); };",
  });
  assert.equal(pathways(repo), [
    'GET /api/tasks/:id → HTTP response',
    'GET /people/:id → HTTP response',
    'GET /users/:id → HTTP response',
  ]);
  repo.write({
    'server/routes/home.js': "export default (app) => { app.put('/home', () => 1); };",
  });
  assert.ok(entries(repo).includes('PUT /api/home'));
});

test('SQL counts as a write by how it begins, however it was put together', () => {
  const repo = Repo.create({
    'go.mod': 'module m\n',
    'a.go': `package app
import ("database/sql"; "fmt")
func run(db *sql.DB, column string) {
	query := fmt.Sprintf("UPDATE books SET %s = 1 RETURNING id", column)
	db.QueryRow(query)
	db.Query("WITH due AS (SELECT id FROM jobs FOR UPDATE SKIP LOCKED) SELECT * FROM due")
}`,
    'a.py': `from sqlalchemy import delete, select
from sqlalchemy.orm import Session
def run(session: Session):
    statement = delete(Book).where(True)
    session.execute(statement)
    session.execute(select(Book))
`,
  });
  assert.equal(repo.rows('SELECT file, line, label FROM final_outcomes ORDER BY 1'), [
    'a.go 5 Database write: books QueryRow',
    'a.py 5 Database write: execute',
  ]);
});

test('writes inside a transaction count, and registering a callback does not', () => {
  const repo = Repo.create({
    'go.mod': 'module m\n',
    'a.go': `package app
import "gorm.io/gorm"
type Book struct{}
func run(db *gorm.DB) {
	db.Callback().Create().Replace("stamp", nil)
	db.Transaction(func(tx *gorm.DB) error { return tx.Model(&Book{}).Where("x").Update("a", 1).Error })
}`,
    'a.js': `import { PrismaClient } from '@prisma/client';
import knex from 'knex';
new PrismaClient().$transaction(async (tx) => tx.order.create({}));
knex({}).transaction((trx) => trx('visits').increment('total'));
`,
  });
  assert.equal(repo.rows('SELECT label FROM final_outcomes ORDER BY file, line'), [
    'Database write: Book Update',
    'Database write: order create',
    'Database write: increment',
  ]);
});

test('routers that mount each other in countless ways give a bounded answer', () => {
  const levels = Array.from({ length: 10 }, (_, level) => {
    const mounts = Array.from({ length: 30 }, (_, at) => `r${level + 1}.use('/${at}', r${level});`);
    return `const r${level + 1} = express.Router();\n${mounts.join('\n')}`;
  });
  const head = "import express from 'express';\nconst r0 = express.Router().get('/', () => {});";
  assert.is(entries(Repo.create({ 'a.js': [head, ...levels].join('\n') })).length, 20);
});

test("a project's own rules count, from the moment that they are added", () => {
  const repo = Repo.create({
    'a.ts':
      "import { Hono } from 'hono';\nimport { ledger } from '@acme/books';\nnew Hono().post('/pay', () => ledger.book());\n",
  });
  assert.equal(pathways(repo), []);
  repo.write({
    '.recon/config.yaml':
      'flows:\n  rules:\n    - { role: outcome, module: "@acme/books", call: book, category: db_write }\n',
  });
  assert.equal(pathways(repo), ['POST /pay → Database write: book']);
});

test.run();
