// An editor attaches to a host in C. The program plays both parts, so it sends each request before the host needs it.

#define _POSIX_C_SOURCE 200809L

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "check.h"

static int editor;

static void request(const char *command, const char *arguments) {
    char body[400], message[500];
    const int length = snprintf(body, sizeof body, "{\"seq\": 1, \"command\": \"%s\", \"arguments\": %s}", command, arguments);
    const int size = snprintf(message, sizeof message, "Content-Length: %d\r\n\r\n%s", length, body);
    CHECK(write(editor, message, size) == size);
}

HOOK(plan_the_stop) {
    request("stackTrace", "{}");
    request("evaluate", "{\"frameId\": 1, \"expression\": \"%amount = twice(%amount)\"}");
    request("continue", "{}");
    return TSCRIPT_OK;
}

HOOK(twice) { return tscript_return_number(own, 2 * tscript_argument_number(own, 0)); }

int main(void) {
    FILE *script = fopen("main.cs", "w");
    CHECK(script && fputs("function heal(%amount) {\n planTheStop();\n return %amount;\n}", script) >= 0 && !fclose(script));
    tscript_options options = recording();
    options.root = ".";
    CHECK_OK(tscript_new(&options, &vm));
    define("planTheStop()", plan_the_stop);
    define("twice(number)", twice);
    CHECK_OK(tscript_exec(vm, "main.cs", TSCRIPT_TO_END));

    CHECK(tscript_debug_port(vm) == 0 && !tscript_debug_wait(vm, 0));
    CHECK_OK(tscript_debug_poll(vm));
    CHECK_ERROR(tscript_debug_add_folder(vm, "."), TSCRIPT_ERROR_USAGE, "no port is open");
    CHECK_OK(tscript_debug_listen(vm, 0));
    CHECK_ERROR(tscript_debug_listen(vm, 0), TSCRIPT_ERROR_USAGE, "open already");
    CHECK_ERROR(tscript_debug_add_folder(vm, "missing"), TSCRIPT_ERROR_FILE, "`missing`");
    CHECK(!tscript_debug_wait(vm, 1));

    ZEROED(struct sockaddr_in, address);
    address.sin_family = AF_INET;
    address.sin_port = htons(tscript_debug_port(vm));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    editor = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(connect(editor, (struct sockaddr *)&address, sizeof address) == 0);
    request("initialize", "{}");
    request("attach", "{}");
    request("setBreakpoints", "{\"source\": {\"path\": \"main.cs\"}, \"breakpoints\": [{\"line\": 3}]}");
    request("configurationDone", "{}");
    CHECK(tscript_debug_wait(vm, 100000));
    CHECK_OK(tscript_debug_poll(vm));
    CHECK_VALUE("heal(21)", "42");

    CHECK_OK(tscript_debug_close(vm));
    CHECK(tscript_debug_port(vm) == 0);
    size_t size = 0;
    for (ssize_t part; (part = read(editor, output + size, sizeof output - 1 - size)) > 0;) size += part;
    output[size] = 0;
    CHECK(strstr(output, "\"stopped\"") && strstr(output, "/main.cs\"") && strstr(output, "\"terminated\""));
    CHECK_OK(run("function planTheStop() {}"));
    CHECK_VALUE("heal(21)", "21");
    close(editor);
    return passed();
}
