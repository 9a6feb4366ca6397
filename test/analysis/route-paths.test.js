// Routes whose path is put together from several places. Each is right, or leaves a question.

import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Repo } from '../support/repo.js';

function flowsOf(files) {
  const repo = Repo.create(files);
  return {
    repo,
    routes: repo
      .json('flows', 'entries')
      .entries.map(({ label, handler }) => `${label} ${handler?.name ?? '-'}`),
    questions: repo
      .json('flows', 'questions')
      .questions.map(({ type, key }) => `${type} ${key}`)
      .sort(),
    guardsOf: (label) =>
      repo.json('flows', 'show', label).pathways[0].annotations.auth.map(({ text }) => text),
  };
}

test("Django's tables are followed through assignments, additions and functions", () => {
  const { routes, questions, guardsOf } = flowsOf({
    'dj/urls.py': `from django.urls import path, include, re_path
from django.conf import settings
from rest_framework.routers import DefaultRouter
from . import views
from .extra import more
router = DefaultRouter()
router.register("users", views.Users)
router.register(settings.P, views.Users)
api = [path("a/", views.a)]
api += [path("b/", views.a)]
urlpatterns = [
    path("one/", views.a),
    path("api/", include(api)),
    path("r/", include(router.urls)),
]
urlpatterns += [path("two/", views.a)]
urlpatterns = [path("base/", include((urlpatterns, "app")))]
urlpatterns += [path("late/", views.a)]
urlpatterns.append(path("last/", views.a))
urlpatterns.extend([path("ext/", views.a)])
if settings.X:
    urlpatterns = [path(settings.BASE, include([path("hid/", views.a)]))] + urlpatterns
urlpatterns += [path("m/", include(more()))]
urlpatterns += [path("who/", views.VIEWS["x"])]
`,
    'dj/__init__.py': ``,
    'dj/extra.py': `from django.urls import path
from . import views
def more():
    return [path("deep/", views.a)]
`,
    'dj/views.py': `from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated, AllowAny, IsAdminUser
def pick(name):
    return VIEWS[name]
VIEWS = {}
def a(request):
    return 1
class Users(viewsets.ViewSet):
    permission_classes = [IsAuthenticated]
    def list(self, r):
        return 1
    @action(detail=False, permission_classes=[AllowAny])
    def open(self, r):
        return 1
    @action(detail=False, permission_classes=[IsAdminUser])
    def admin(self, r):
        return 1
`,
  });
  assert.equal(
    routes.filter((route) => !/users|settings.P/.test(route)),
    [
      'ANY /base/api/a/ a',
      'ANY /base/api/b/ a',
      'ANY /base/one/ a',
      'ANY /base/two/ a',
      'ANY /ext/ a',
      'ANY /last/ a',
      'ANY /late/ a',
      'ANY /m/deep/ a',
      'ANY /who/ -',
      'ANY /{?settings.BASE}/hid/ a',
    ],
  );
  assert.equal(questions, [
    'dynamic_route settings.BASE',
    'dynamic_route settings.P',
    'unknown_handler views.VIEWS[]',
  ]);
  assert.equal(
    ['', 'open/', 'admin/'].map((action) => guardsOf(`GET /base/r/users/${action}`)),
    [['Middleware IsAuthenticated'], [], ['Middleware IsAdminUser']],
  );
});

test("each of Spring's controllers has its own path and handler for what it inherits", () => {
  const { repo, routes, questions } = flowsOf({
    'j/Api.java': `package j;
import org.springframework.web.bind.annotation.*;
@RequestMapping("/pets")
public interface Api {
 @GetMapping("/{id}") String one(int id);
}
`,
    'j/Pets.java': `package j;
import org.springframework.web.bind.annotation.*;
@RestController
public class Pets implements Api {
 @Override public String one(int id) { return ""; }
}
`,
    'j/Base.java': `package j;
import org.springframework.web.bind.annotation.*;
public abstract class Base {
 @GetMapping("/list") public String list() { return ""; }
}
`,
    'j/Cats.java': `package j;
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping("/cats")
public class Cats extends Base {}
`,
    'j/Dogs.java': `package j;
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping("/dogs")
public class Dogs extends Base {
 @Override public String list() { return "d"; }
}
`,
    'j/Env.java': `package j;
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping("\${api.base}")
public class Env {
 @GetMapping("/x") public String x() { return "d"; }
}
`,
  });
  assert.equal(routes.slice(1), [
    'GET /cats/list Base.list',
    'GET /dogs/list Dogs.list',
    'GET /pets/{id} Pets.one',
  ]);
  assert.match(questions.join(), /^dynamic_route ..api.base.$/);
  repo.edit('j/Base.java', '/list', '/all');
  assert.ok(repo.json('flows', 'entries').entries.some(({ label }) => label === 'GET /cats/all'));
});

test("ASP.NET's bases, areas, lists of methods and open routes", () => {
  const { routes, questions, guardsOf } = flowsOf({
    'c/Base.cs': `using Microsoft.AspNetCore.Mvc;
namespace C;
[Route("api/[controller]")]
public abstract class BaseApiController : ControllerBase {
 [HttpGet("ping")] public virtual string Ping() => "";
}
public class OrdersController : BaseApiController {}
[Area("Admin")] [Route("[area]/[controller]")]
public class StatsController : Controller {
 [HttpGet] public string Get() => "";
}
[Route("[area]/x")]
public class NoController : Controller {
 [HttpGet] public string Get() => "";
}
[Area("Shop")]
public class CartController : Controller {
 [HttpPost] public string Add() => "";
}
`,
    'c/Program.cs': `var app = WebApplication.CreateBuilder(args).Build();
app.MapMethods("/mm", new[] { "GET", "HEAD" }, () => "a");
app.MapMethods("/mn", [HttpMethods.Put], () => "a");
var g = app.MapGroup("/g").RequireAuthorization();
g.MapGet("/shut", () => "a");
g.MapGet("/open", () => "a").AllowAnonymous();
g.MapGet("/open2", [AllowAnonymous] () => "a");
var p = g.MapGroup("/pub").AllowAnonymous();
p.MapGet("/x", () => "a");
var q = app.MapGroup(Prefix());
q.MapGet("/y", () => "a");
`,
  });
  assert.equal(
    routes.filter((route) => !route.includes('/g/')),
    [
      'GET /Admin/Stats StatsController.Get',
      'POST /Shop/Cart/Add CartController.Add',
      'GET /api/Orders/ping BaseApiController.Ping',
      'GET /mm (inline)',
      'HEAD /mm (inline)',
      'PUT /mn (inline)',
      'GET /{?Prefix()}/y (inline)',
      'GET /{?area}/x NoController.Get',
    ],
  );
  assert.equal(questions, ['dynamic_route Prefix()', 'dynamic_route [area]']);
  assert.equal(
    ['shut', 'open', 'open2', 'pub/x'].map((path) => guardsOf(`GET /g/${path}`).length),
    [1, 0, 0, 0],
  );
});

test("NestJS's bases, versions, modules' paths and a prefix's exceptions", () => {
  const { routes, questions } = flowsOf({
    'n/package.json': `{"dependencies":{"@nestjs/core":"1"}}`,
    'n/src/main.ts': `import { NestFactory } from '@nestjs/core';
import { RequestMethod } from '@nestjs/common';
async function go() { const app = await NestFactory.create(AppModule);
 app.setGlobalPrefix('api', { exclude: ['health', { path: 'cats/list', method: RequestMethod.GET }] });
 app.enableVersioning({ defaultVersion: '1' }); }
`,
    'n/src/c.ts': `import { Controller, Get, Post, Version, VERSION_NEUTRAL } from '@nestjs/common';
export abstract class Base { @Get('list') list() { return 1; } }
@Controller('cats') export class Cats extends Base { @Version('2') @Post() add() { return 1; }
 @Version(['3','4']) @Get('m') m() { return 1; } }
@Controller('health') export class Health { @Version(VERSION_NEUTRAL) @Get() ok() { return 1; } }
@Controller('dash') export class Dash { @Get() ok() { return 1; } }
`,
    'n/src/m.ts': `import { Module } from '@nestjs/common';
import { RouterModule } from '@nestjs/core';
import { Dash } from './c';
@Module({ controllers: [Dash] }) export class DashModule {}
@Module({}) export class AdminModule {}
@Module({ imports: [RouterModule.register([{ path: 'admin', module: AdminModule, children: [{ path: 'd', module: DashModule }] }])] }) export class AppModule {}
`,
  });
  assert.equal(
    [routes, questions],
    [
      [
        'GET /api/v1/admin/d/dash Dash.ok',
        'POST /api/v2/cats Cats.add',
        'GET /api/v3/cats/m Cats.m',
        'GET /api/v4/cats/m Cats.m',
        'GET /health Health.ok',
        'GET /v1/cats/list Base.list',
      ],
      [],
    ],
  );
});

test('middleware with a path guards only the routes below that path', () => {
  const { guardsOf } = flowsOf({
    'app.js': `const express = require('express');
const [app, shop] = [express(), express.Router()];
function requireLogin(req, res, next) { next(); }
const ok = (req, res) => res.send('');
app.use('/admin', requireLogin);
shop.use('/orders/*', requireLogin);
for (const path of ['/admin', '/admin/users', '/administrators', '/help/admin']) app.get(path, ok);
shop.get('/orders/1', ok);
shop.get('/old/orders/1', ok);
app.use('/shop', shop);
`,
  });
  for (const path of ['/admin', '/admin/users', '/shop/orders/1'])
    assert.equal(guardsOf(`GET ${path}`).length, 1, `${path} has no guard`);
  for (const path of ['/administrators', '/help/admin', '/shop/old/orders/1'])
    assert.equal(guardsOf(`GET ${path}`), [], `${path} has a guard`);
});

test.run();
