package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.sql.DriverManager;
import java.sql.SQLException;

/** PostgreSQL reads and writes the JSON, so the driver is the only dependency. */
public class RecordsApi {
  private record Answer(int status, String json) {}

  private static final String SCHEMA =
      "create table if not exists records (id serial primary key, name text not null, added_by text not null)";
  private static final String ME = "select json_build_object('name', ?::text)";
  private static final String LIST = "select coalesce(json_agg(records order by id), '[]') from records";
  private static final String ADD =
      "insert into records (name, added_by) values (?::json ->> 'name', ?) returning to_json(records)";

  public static void main(String[] arguments) throws IOException, SQLException {
    run(SCHEMA);
    var port = Integer.parseInt(System.getenv().getOrDefault("PORT", "8081"));
    var server = HttpServer.create(new InetSocketAddress(port), 0);
    server.createContext("/", RecordsApi::serve);
    server.start();
    System.out.println("Listening on " + port);
  }

  private static void serve(HttpExchange exchange) throws IOException {
    var answer = answer(exchange);
    var body = answer.json().getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(answer.status(), body.length);
    try (var out = exchange.getResponseBody()) {
      out.write(body);
    }
  }

  private static Answer answer(HttpExchange exchange) throws IOException {
    var user = exchange.getRequestHeaders().getFirst("X-User");
    if (user == null) return error(401, "Ask through the gateway, or send X-User.");
    var body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    try {
      return switch (exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath()) {
        case "GET /api/me" -> new Answer(200, run(ME, user));
        case "GET /api/records" -> new Answer(200, run(LIST));
        case "POST /api/records" -> new Answer(201, run(ADD, body, user));
        default -> error(404, "There is no such route.");
      };
    } catch (SQLException failure) {
      // Classes 22 and 23 are bad data and a broken constraint.
      if (String.valueOf(failure.getSQLState()).matches("2[23].*")) return error(400, "Send JSON with a name.");
      failure.printStackTrace();
      return error(500, "The database failed.");
    }
  }

  private static Answer error(int status, String message) {
    return new Answer(status, "{\"error\":\"" + message + "\"}");
  }

  private static String run(String sql, String... values) throws SQLException {
    try (var database = DriverManager.getConnection(System.getenv("DATABASE_URL"));
        var statement = database.prepareStatement(sql)) {
      for (var i = 0; i < values.length; i++) statement.setString(i + 1, values[i]);
      if (!statement.execute()) return null;
      var rows = statement.getResultSet();
      rows.next();
      return rows.getString(1);
    }
  }
}
