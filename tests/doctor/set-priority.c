// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Change a crypto driver's priority, so that a plain name gets another driver.
 *
 * usage: set-priority DRIVER PRIORITY
 */

#include <err.h>
#include <linux/cryptouser.h>
#include <linux/netlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

int main(int argc, char **argv)
{
	struct {
		struct nlmsghdr header;
		struct crypto_user_alg algorithm;
		struct nlattr attribute;
		__u32 priority;
	} request = {
		.header = { .nlmsg_len = sizeof(request),
			    .nlmsg_type = CRYPTO_MSG_UPDATEALG,
			    .nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK },
		.attribute = { NLA_HDRLEN + sizeof(__u32), CRYPTOCFGA_PRIORITY_VAL },
	};
	struct {
		struct nlmsghdr header;
		struct nlmsgerr result;
	} reply;
	int fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_CRYPTO);

	if (argc != 3)
		errx(2, "usage: set-priority DRIVER PRIORITY");
	snprintf(request.algorithm.cru_driver_name, CRYPTO_MAX_NAME, "%s", argv[1]);
	request.priority = strtoul(argv[2], NULL, 10);
	if (send(fd, &request, sizeof(request), 0) < 0 || recv(fd, &reply, sizeof(reply), 0) < 0)
		err(1, "crypto_user");
	if (reply.result.error)
		errx(1, "%s: error %d", argv[1], reply.result.error);
	return 0;
}
