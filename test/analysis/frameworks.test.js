import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../support/repo.js';

const entries = (repo) =>
  repo
    .json('flows', 'entries')
    .entries.map(({ label, handler }) => `${label} → ${handler?.name}`)
    .sort();
const writes = (repo) =>
  repo
    .rows(`SELECT label FROM final_outcomes WHERE category = 'db_write' ORDER BY 1`)
    .map((label) => label.replace('Database write: ', ''));
const guards = (repo, label) =>
  repo.json('flows', 'show', label).pathways[0].annotations.auth.map(({ text }) => text);
const ends = (repo, from) =>
  repo.json('flows', 'list', '--from', from).pathways.map(({ outcome }) => outcome.label);

const NEXT = {
  'web/package.json': '{"dependencies": {"next": "15"}}',
  'web/src/app/api/users/[id]/route.ts': `import { PrismaClient } from '../../../../generated/client';
const db = new PrismaClient();
const inOne = (work) => db.$transaction(work);
export async function DELETE() { await inOne((tx) => tx.user.delete({})); }
export const GET = () => 1;
export const dynamic = 'force';`,
  'web/src/generated/client.ts': 'export class PrismaClient {}\n',
  'web/src/app/(shop)/cart/page.tsx': 'export default function Cart() { return null; }',
  'web/src/app/_parts/page.tsx': 'export default function Part() { return null; }',
  'web/src/app/actions.ts': `'use server';\nexport async function save() {}\nexport const limit = 1;`,
  'web/src/pages/api/old/index.ts': 'export default function old() {}',
  'web/src/pages/_app.tsx': 'export default function App() {}',
  'site/pages/about.tsx': 'export default function About() {}',
};

test('Next.js: both routers and server actions, only in a package that depends on it', () => {
  const repo = Repo.create(NEXT);
  assert.equal(entries(repo), [
    'ANY /api/old → old',
    'DELETE /api/users/[id] → DELETE',
    'GET /api/users/[id] → GET',
    'GET /cart → Cart',
    'src/app/actions save → save',
  ]);
  assert.equal(entries(repo.write({ 'web/package.json': '{}' })), []);
});

test('Next.js: a route that exports all of another has its handlers', () => {
  const repo = Repo.create({
    ...NEXT,
    'web/src/app/v2/route.ts': "export * from '../api/users/[id]/route';\n",
  });
  assert.equal(
    entries(repo).filter((entry) => entry.includes('/v2')),
    ['DELETE /v2 → DELETE', 'GET /v2 → GET'],
  );
});

test('ASP.NET Core: ActionName names the action in its route', () => {
  const repo = Repo.create({
    'App.csproj': '<Project Sdk="Microsoft.NET.Sdk.Web"></Project>',
    'A.cs':
      'using Microsoft.AspNetCore.Mvc;\n[Route("[controller]/[action]")]\npublic class CatsController : Controller {\n  [HttpGet, ActionName("List")]\n  public int All() { return 1; }\n}\n',
  });
  assert.match(entries(repo)[0], 'GET /Cats/List');
});

test('ASP.NET Core: a public method is an action, in a base class too, unless it says otherwise', () => {
  const repo = Repo.create({
    'App.csproj': '<Project Sdk="Microsoft.NET.Sdk.Web"></Project>',
    'A.cs': `using Microsoft.AspNetCore.Mvc;
[Route("api/[controller]/[action]")]
public abstract class BaseController : Controller {
  public int Plain() { return 1; }
  [HttpDelete] public virtual int Drop() { return 1; }
}
public class DogsController : BaseController {
  public DogsController() {}
  [NonAction] public override int Drop() { return 2; }
  protected int Helper() { return 1; }
}
public class HomeController : Controller { public int Index() { return 1; } }
`,
  });
  assert.equal(
    entries(repo)
      .map((entry) => entry.split(' → ')[0])
      .sort(),
    ['ANY /Home/Index', 'ANY /api/Dogs/Plain'],
  );
});

test('a generated Prisma client writes, through a wrapper of its transactions too', () => {
  assert.equal(writes(Repo.create(NEXT)), ['user delete']);
});

const NEST = {
  'src/main.ts': `import { NestFactory } from '@nestjs/core';
async function start() { const app = await NestFactory.create(1); app.setGlobalPrefix('api'); app.enableVersioning(); }`,
  'src/cats.ts': `import { Controller, Get, Post, UseGuards } from '@nestjs/common';
import { Cron } from '@nestjs/schedule';
import { Repository } from 'typeorm';
import { Model } from 'mongoose';
import { Model as Row } from 'sequelize';
export const User = (key) => key;
class Cat {}
class Log extends Row {}
class Owner { canActivate() { return true; } }
@Controller({ path: 'cats', version: '2' })
export class Cats {
  constructor(private cats: Repository<Cat>, private docs: Model<Cat>) {}
  @Get(':id') one(@User('id') id) {}
  @UseGuards(Owner)
  // Anybody else gets 403.
  @Post()
  add() { this.cats.save({}); this.cats.find(); this.docs.findByIdAndUpdate(1); Log.create({}); }
  @Cron('0 * * * *') feed() {}
}`,
};

test('NestJS: controllers with their prefix and version, guards and jobs', () => {
  const repo = Repo.create(NEST);
  assert.equal(entries(repo), [
    '0 * * * * Cats.feed → Cats.feed',
    'GET /api/v2/cats/:id → Cats.one',
    'POST /api/v2/cats → Cats.add',
  ]);
  assert.equal(guards(repo, 'POST /api/v2/cats'), ['Middleware Owner.canActivate']);
});

test('TypeORM, Mongoose and Sequelize write, and name their model', () => {
  assert.equal(writes(Repo.create(NEST)), ['Cat findByIdAndUpdate', 'Cat save', 'Log create']);
});

test("a parameter's decorator is a use", () => {
  assert.equal(
    Repo.create(NEST).rows(`SELECT count(*) FROM calls WHERE callee_name = 'User' AND callee_id`),
    ['1'],
  );
});

const DJANGO = {
  'app/__init__.py': '',
  'app/models.py':
    'from django.db import models\nclass Check(models.Model):\n    def flip(self): pass\n',
  'app/views.py': `from django.contrib.auth.decorators import login_required
from django.shortcuts import get_object_or_404
from django.views import View
from django.views.decorators.http import require_POST
from rest_framework import mixins, viewsets
from rest_framework.decorators import action
from app.models import Check
@login_required
@require_POST
def pause(request):
    c = Check.objects.get(id=1)
    c.flip()
    get_object_or_404(Check, id=2).save()
class Page(View):
    def get(self, request): pass
class Checks(mixins.ListModelMixin, viewsets.GenericViewSet):
    @action(detail=True, methods=["post"])
    def ping(self, request):
        q = Check.objects.all()
        q = q.filter(id=1)
        for c in q: c.delete()
`,
  'app/urls.py': `from django.urls import include, path, re_path
from rest_framework.routers import DefaultRouter
from app import views
router = DefaultRouter()
router.register("checks", views.Checks)
own = [path("pause/", views.pause)]
urlpatterns = [path("<int:id>/", include(own)), path("x/", include([re_path(r"^(?P<slug>[a-z]+)/?$", views.Page.as_view())]))]
urlpatterns += router.urls
`,
  'urls.py':
    'from django.urls import include, path\nurlpatterns = [path("app/", include("app.urls"))]\n',
  'app/management/commands/prune.py': 'class Command:\n    def handle(self): pass\n',
};

test('Django: includes, class views, REST framework routers and commands', () => {
  const repo = Repo.create(DJANGO);
  assert.equal(entries(repo), [
    'GET /app/checks/ → Checks',
    'GET /app/x/<slug> → Page.get',
    'POST /app/<int:id>/pause/ → pause',
    'POST /app/checks/<pk>/ping/ → Checks.ping',
    'prune → Command.handle',
  ]);
  assert.equal(guards(repo, 'POST /app/<int:id>/pause/'), ['Middleware login_required']);
});

test('what Django gives for a model is that model', () => {
  const repo = Repo.create(DJANGO);
  assert.equal(writes(repo), ['Check delete', 'Check save']);
  assert.equal(
    repo.rows(
      `SELECT s.name FROM calls JOIN symbols s ON s.id = caller_id WHERE callee_name LIKE '%flip' AND callee_id`,
    ),
    ['pause'],
  );
});

test('Spring: mappings, guards, jobs, listeners, and every way to write', () => {
  const repo = Repo.create({
    'shop/Orders.java': `package shop;
import org.springframework.web.bind.annotation.*;
import org.springframework.jdbc.core.JdbcTemplate;
@RequestMapping(Orders.BASE + "/orders") class Orders {
  static final String BASE = "/api";
  Store store; Lines lines; JdbcTemplate jdbc; jakarta.persistence.EntityManager manager;
  @PreAuthorize("hasRole('CLERK')") @PostMapping void add(Order order) { store.save(order); store.deleteByName("a"); store.findAll(); lines.add(); }
  @RequestMapping(value = {"/a", "/b"}, method = RequestMethod.PUT) void both() { jdbc.update("UPDATE stock " + "SET n = 1"); manager.persist(new Order()); }
  @Scheduled(cron = "0 0 * * *") void sweep() {}
  @KafkaListener(topics = "paid") void paid() {}
}
class Order {}
interface Store extends JpaRepository<Order, Long> { void deleteByName(String name); }
@FeignClient("other") interface Other { @GetMapping("/other") String other(); }`,
    'shop/Lines.java':
      'package shop;\ninterface Lines { void add(); @Delete("delete from notes") void clear(); }',
    'mapper/Lines.xml':
      '<mapper namespace="shop.Lines">\n<insert id="add">insert into lines values (1)</insert></mapper>',
  });
  assert.equal(entries(repo), [
    '0 0 * * * Orders.sweep → Orders.sweep',
    'POST /api/orders → Orders.add',
    'PUT /api/orders/a → Orders.both',
    'PUT /api/orders/b → Orders.both',
    'paid → Orders.paid',
  ]);
  assert.equal(writes(repo), [
    'Order deleteByName',
    'Order persist',
    'Order save',
    'lines insert',
    'notes Delete',
    'stock update',
  ]);
  assert.ok(ends(repo, 'POST /api/orders').includes('Database write: lines insert'));
  assert.equal(guards(repo, 'POST /api/orders'), ["Middleware PreAuthorize hasRole('CLERK')"]);
});

test('Spring: a class that listens, and a repository of another store', () => {
  const repo = Repo.create({
    'Receiver.java': `@RabbitListener(queues = "cancelled") class Receiver {
  Index index;
  @RabbitHandler void handle(Long id) { index.deleteById(id); }
  void other() {}
}
class Product {}
interface Index extends ElasticsearchRepository<Product, Long> {}`,
  });
  assert.equal(entries(repo), ['cancelled → Receiver.handle']);
  assert.equal(writes(repo), ['Product deleteById']);
});

test('ASP.NET Core: controllers, minimal APIs, MediatR and Entity Framework', () => {
  const repo = Repo.create({
    'Program.cs': `var app = WebApplication.CreateBuilder(args).Build();
app.MapGroup("/v1").RequireAuthorization().MapItems();
app.MapGet("/ping", () => "pong");`,
    'Shop.cs': `namespace Shop;
[Route("api/[controller]")] public class Base {}
[Authorize] public class ItemsController(IMediator mediator) : Base {
  [HttpPost("{id}")] public void Add(Create command) => mediator.Send(command);
  [HttpGet, Route("~/all")] public void All() {}
}
public record Create;
public class Item {}
public class ShopContext : DbContext { public DbSet<Item> Items { get; set; } }
public class Handler(ShopContext db) : IRequestHandler<Create> {
  public void Handle(Create command) { db.Items.Add(new Item()); db.SaveChanges(); }
}`,
    'Api.cs': `public static class Api {
  public static void MapItems(this IEndpointRouteBuilder routes) { routes.MapGroup("items").MapDelete("{id}", Drop); }
  static void Drop() {}
}`,
  });
  assert.equal(entries(repo), [
    'DELETE /v1/items/{id} → Api.Drop',
    'GET /all → ItemsController.All',
    'GET /ping → (inline)',
    'POST /api/Items/{id} → ItemsController.Add',
  ]);
  assert.equal(ends(repo, 'POST /api/Items/{id}'), [
    'Database write: Item Add',
    'Database write: SaveChanges',
    'HTTP response',
  ]);
  assert.equal(guards(repo, 'DELETE /v1/items/{id}'), ['Middleware RequireAuthorization']);
});

test("routes that a project's own helper registers", () => {
  const repo = Repo.create({
    'helper.js': 'export function add(app, path, handler) { app.post("/api" + path, handler); }',
    'app.js': `import express from 'express';\nimport { add } from './helper.js';\nfunction list() {}\nadd(express(), '/users', list);`,
  });
  assert.equal(entries(repo), ['POST /api/users → list']);
  assert.equal(repo.json('flows', 'questions').questions, []);
  assert.equal(entries(repo.edit('helper.js', 'post', 'put')), ['PUT /api/users → list']);
});

test('Go: a mux or a handler that a function returns, and a statement that is assigned twice', () => {
  const repo = Repo.create({
    'go.mod': 'module m\n',
    'a.go': `package a
import ("database/sql"; "net/http")
var db *sql.DB
func auth(next http.Handler) http.Handler { return next }
func put(w http.ResponseWriter, r *http.Request) { q := "SELECT 1"; q = "DELETE FROM t"; db.Exec(q) }
func newH() http.Handler { return http.HandlerFunc(put) }
func api() http.Handler { mux := http.NewServeMux(); mux.HandleFunc("PUT /v1/a", put); return auth(mux) }
func setUp() { m := http.NewServeMux(); m.Handle("/v1/", api()); m.Handle("/b", auth(newH())) }`,
  });
  assert.equal(entries(repo), ['ANY /b → put', 'PUT /v1/a → put']);
  assert.equal(guards(repo, 'PUT /v1/a'), ['Middleware auth']);
  assert.equal(ends(repo, 'ANY /b'), ['Database write: Exec']);
});

test("one language's rule does not match in another", () => {
  assert.equal(
    Repo.create({ 'a.ts': "open('https://example.com', '_blank');" }).json('flows', 'outcomes')
      .outcomes,
    [],
  );
});

const withRules = (rules, files) =>
  Repo.create({
    '.recon/config.yaml': `flows:\n  rules:\n${rules.map((rule) => `    - ${JSON.stringify(rule)}\n`).join('')}`,
    ...files,
  });

test("a project's own rules find routes by annotation, by file and by table", () => {
  const repo = withRules(
    [
      { role: 'route', by: 'annotation', module: 'acme', call: 'Get' },
      {
        role: 'route',
        by: 'file',
        module: '*',
        files: 'routes/**/*.ts',
        root: 'routes',
        call: 'POST',
      },
      { role: 'route', by: 'table', module: 'starlette.routing', call: 'Route' },
    ],
    {
      'a.ts': "import { Get } from 'acme';\nclass A { @Get('/a') a() {} }",
      'routes/b/c.ts': 'export function POST() {}',
      'd.py': 'from starlette.routing import Route\ndef d(): pass\nroutes = [Route("/d", d)]\n',
    },
  );
  assert.equal(entries(repo), ['ANY /d → d', 'GET /a → A.a', 'POST /b/c → POST']);
  assert.equal(repo.json('flows', 'entries').warnings, []);
});

test('rules whose names start alike all apply', () => {
  const repo = withRules(
    [
      { role: 'route', module: 'other', call: 'add*' },
      { role: 'route', module: 'acme', call: 'addRoute*' },
    ],
    { 'a.ts': "import { addRouteNow } from 'acme';\nfunction a() {}\naddRouteNow('/a', a);" },
  );
  assert.equal(entries(repo), ['ANY /a → a']);
});

test('a rule that matches nothing, and a framework without rules, are named', () => {
  const repo = withRules([{ role: 'route', module: 'acme', call: 'get' }], {
    'package.json': '{"dependencies": {"koa": "2"}}',
  });
  const { warnings, unknown_frameworks } = repo.json('flows', 'entries');
  assert.equal(unknown_frameworks, ['Koa']);
  assert.match(warnings[1], 'route rule for "get" of "acme" matches nothing');
});

test.run();
